#include "gui/io/Table.h"

#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <csv.h>

#include <algorithm>
#include <array>

namespace vitrine {

QString readTextFile(const QString& path, qint64 limit)
{
    const QByteArray bytes = readFile(path, limit);
    QStringDecoder decode(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decode(bytes);
    if (decode.hasError() || text.contains(QChar::Null))
        throw makeError(Error::Code::Read, path, "The file is not UTF-8 text.", "Save it as plain text in UTF-8.");
    return text.replace("\r\n", "\n").replace('\r', '\n');
}

TableRows parseCsv(const QString& text, char separator)
{
    TableRows rows{{}};
    const auto addCell = [](void* cell, std::size_t size, void* all) {
        static_cast<TableRows*>(all)->back()
            << QString::fromUtf8(static_cast<char*>(cell), qsizetype(size)).simplified();
    };
    const auto endRow = [](int, void* all) {
        TableRows& found = *static_cast<TableRows*>(all);
        while (!found.back().isEmpty() && found.back().back().isEmpty())
            found.back().removeLast();
        if (!found.back().isEmpty())
            found.emplace_back();
    };
    const QByteArray bytes = text.toUtf8();
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char letter) { return int(letter == ' '); });
    csv_parse(&parser, bytes.constData(), bytes.size(), addCell, endRow, &rows);
    csv_fini(&parser, addCell, endRow, &rows);
    csv_free(&parser);
    rows.removeLast();
    return rows;
}

char separatorOf(const QString& text)
{
    const auto parted = [start = text.left(20'000)](char separator) {
        return std::ranges::count_if(parseCsv(start, separator),
                                     [](const QStringList& row) { return filledCells(row) > 1; });
    };
    constexpr std::array separators = {'\t', ';', '|', ','};
    return *std::ranges::max_element(separators, {}, parted);
}

QString plainHeading(const QString& cell)
{
    QString plain;
    std::ranges::copy_if(cell.toLower(), std::back_inserter(plain),
                         [](QChar letter) { return letter.isLetterOrNumber(); });
    return plain;
}

int nameHeadingRank(const QString& heading)
{
    static const QList<QRegularExpression> forms{
        QRegularExpression("^(?!file|image|img|folder|dir).*name$"),
        QRegularExpression("^(class)?(label|class|category|categories|species|title|word|phrase|keyword)(e?s)?$"),
        QRegularExpression("^(class|label|category|display)?names?$")};
    int rank = 3;
    while (rank > 0 && !plainHeading(heading).contains(forms[rank - 1]))
        --rank;
    return rank;
}

std::optional<int> wholeNumberIn(const QString& cell)
{
    static const QRegularExpression whole(R"(^(\d{1,9})([.,]0{1,2})?$)");
    const auto match = whole.match(cell);
    return match.hasMatch() ? std::optional(match.captured(1).toInt()) : std::nullopt;
}

} // namespace vitrine
