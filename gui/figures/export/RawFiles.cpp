#include "gui/figures/export/RawFiles.h"

#include "gui/io/SafeFile.h"

#include <QRegularExpression>
#include <QtEndian>

namespace vitrine {

QByteArray toNpy(const RawValues& raw)
{
    QByteArray header = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
    for (const int length : raw.shape)
        header += QByteArray::number(length) + ", ";
    header += "), }";
    constexpr int preamble = 10; // The values start on a multiple of 64 bytes.
    header += QByteArray(63 - (preamble + header.size()) % 64, ' ') + '\n';

    QByteArray values(qsizetype(raw.values.size() * sizeof(float)), Qt::Uninitialized);
    qToLittleEndian<float>(raw.values.data(), qsizetype(raw.values.size()), values.data());
    return QByteArray("\x93NUMPY\x01\x00", 8) + char(header.size() & 255) + char(header.size() >> 8) + header + values;
}

QByteArray toCsv(const RawValues& raw)
{
    const bool isTable = raw.shape.size() == 2;
    QByteArray csv = isTable ? QByteArray() : raw.axes.join(',').toUtf8() + ",value\n";
    for (std::size_t i = 0; i < raw.values.size(); ++i) {
        std::size_t stride = raw.values.size();
        for (std::size_t axis = 0; axis < raw.shape.size() && !isTable; ++axis) {
            stride /= raw.shape[axis];
            csv += QByteArray::number(qulonglong(i / stride % raw.shape[axis])) + ',';
        }
        csv += QByteArray::number(raw.values[i], 'g', 9);
        csv += isTable && (i + 1) % raw.shape[1] != 0 ? ',' : '\n';
    }
    return csv;
}

bool holdsRawValues(const QString& path)
{
    // NumPy puts no space after a shape's last comma.
    static const QRegularExpression binary(
        R"((?s)\A(\x93NUMPY.{4}\{'descr': '<f4', 'fortran_order': False, 'shape': \([\d, ]+, \), \}|.{8}\{.*"prefix_tokens":))");
    static const QRegularExpression header(R"(\A([a-z ]+,)+value\n(?=0,))");
    QFile file(literalPath(path));
    const QString start = QString::fromLatin1(file.open(QIODevice::ReadOnly) ? file.read(1 << 20) : QByteArray());
    if (start.left(4096).contains(binary))
        return true;
    QStringList cells = QString(start).remove(header).replace('\n', ',').split(',');
    const QString rest = cells.takeLast();
    return !cells.isEmpty() && (rest.isEmpty() || !file.atEnd()) && std::ranges::all_of(cells, [](const QString& cell) {
        return QString::number(cell.toFloat(), 'g', 9) == cell;
    });
}

} // namespace vitrine
