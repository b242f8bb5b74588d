#include "gui/export/RawFiles.h"

#include "gui/io/SafeFile.h"
#include "gui/io/Zip.h"

#include <QRegularExpression>
#include <QtEndian>

#include <cmath>

namespace vitrine {
namespace {

/// A table has no place for a seal, so its last value is the mark: every reader takes an exponent of four digits, and
/// no other program writes one.
QByteArray markedNumber(float value)
{
    QByteArray text = QByteArray::number(value, 'e', 8);
    return std::isfinite(value) ? text.insert(text.size() - 2, "00") : text;
}

QByteArray npyHeader(const QByteArray& type, const std::vector<int>& shape)
{
    QByteArray header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (";
    for (const int length : shape)
        header += QByteArray::number(length) + ", ";
    header += "), }";
    constexpr int preamble = 10; // The values start on a multiple of 64 bytes.
    header += QByteArray(63 - (preamble + header.size()) % 64, ' ') + '\n';
    return QByteArray("\x93NUMPY\x01\x00", 8) + char(header.size() & 255) + char(header.size() >> 8) + header;
}

} // namespace

QByteArray toNpy(const RawValues& raw)
{
    QByteArray values(qsizetype(raw.values.size() * sizeof(float)), Qt::Uninitialized);
    qToLittleEndian<float>(raw.values.data(), qsizetype(raw.values.size()), values.data());
    return npyHeader("<f4", raw.shape) + values;
}

QByteArray toNpz(const QString& name, const RawValues& stack, const QStringList& names)
{
    const qsizetype longest = std::ranges::max(names, {}, &QString::size).size();
    QByteArray texts = npyHeader("<U" + QByteArray::number(longest), {int(names.size())});
    for (const QString& each : names) {
        const QList<uint> letters = each.toUcs4();
        QByteArray padded(4 * longest, '\0');
        qToLittleEndian<uint>(letters.constData(), letters.size(), padded.data());
        texts += padded;
    }
    return packZip({{name + ".npy", toNpy(stack), false}, {"names.npy", texts, true}});
}

QByteArray toCsv(const QStringList& headings, const std::vector<TableRow>& rows)
{
    static const QRegularExpression formula(R"(\A\s*[-+=@＝＋－＠]|\A[\t\r])");
    QByteArray csv = "\xEF\xBB\xBF" + headings.join(',').toUtf8() + '\n';
    for (const TableRow& row : rows) {
        QByteArrayList cells;
        for (QString text : row.texts)
            cells << QString((text.contains(formula) ? "\"'" : "\"") + text.replace('"', "\"\"") + '"').toUtf8();
        for (const float& number : row.numbers)
            cells << (std::isnan(number)     ? QByteArray()
                      : &row == &rows.back() ? markedNumber(number)
                                             : QByteArray::number(number, 'g', 9));
        csv += cells.join(',') + '\n';
    }
    return csv;
}

QByteArray toCsv(const RawValues& raw)
{
    if (!raw.headings.isEmpty()) {
        std::vector<TableRow> rows;
        for (const QStringList& texts : raw.texts) {
            const auto first = raw.values.begin() + std::ssize(rows) * raw.shape[1];
            rows.push_back({texts, {first, first + raw.shape[1]}});
        }
        return toCsv(raw.headings, rows);
    }
    const bool isTable = raw.shape.size() == 2;
    QByteArray csv = isTable ? QByteArray() : raw.axes.join(',').toUtf8() + ",value\n";
    for (std::size_t i = 0; i < raw.values.size(); ++i) {
        std::size_t stride = raw.values.size();
        for (std::size_t axis = 0; axis < raw.shape.size() && !isTable; ++axis) {
            stride /= raw.shape[axis];
            csv += QByteArray::number(qulonglong(i / stride % raw.shape[axis])) + ',';
        }
        csv += i + 1 < raw.values.size() ? QByteArray::number(raw.values[i], 'g', 9) : markedNumber(raw.values[i]);
        csv += isTable && (i + 1) % raw.shape[1] != 0 ? ',' : '\n';
    }
    return csv;
}

bool holdsRawValues(const QString& path)
{
    // NumPy puts no space after a shape's last comma.
    static const QRegularExpression binary(
        R"((?s)\A(\x93NUMPY.{4}\{'descr': '<f4', 'fortran_order': False, 'shape': \([\d, ]+, \), \}|.{8}\{.*"prefix_tokens":))");
    static const QRegularExpression mark(R"(\d\.\d{8}e[+-]00\d\d,*\n\z)");
    QFile file(literalPath(path));
    if (!file.open(QIODevice::ReadOnly))
        return false;
    return QString::fromLatin1(file.read(4096)).contains(binary) ||
           (file.seek(std::max<qint64>(0, file.size() - 32)) && QString::fromLatin1(file.readAll()).contains(mark));
}

} // namespace vitrine
