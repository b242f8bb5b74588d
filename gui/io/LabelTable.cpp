#include "gui/io/LabelTable.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

using TableRows = QList<QStringList>;

// Without empty cells at a row's end, and without titles and notes: rows of one cell.
TableRows tableRows(const QString& text, QChar separator)
{
    const QRegularExpression cell(
        QString(R"re(\G *+(?:"((?:[^"]|"")*+)" *|([^%1\r\n]*+))([%1]|\R|\z))re").arg(separator));
    TableRows rows;
    QStringList row;
    for (auto cells = cell.globalMatch(text); cells.hasNext();) {
        const auto match = cells.next();
        row += (match.captured(1).replace("\"\"", "\"") + match.captured(2)).simplified();
        if (match.captured(3) == separator)
            continue;
        while (!row.isEmpty() && row.last().isEmpty())
            row.removeLast();
        if (row.size() - row.count(QString()) > 1 && !row.first().startsWith("# "))
            rows += row;
        row.clear();
    }
    return rows;
}

std::optional<int> classNumber(const QString& cell)
{
    static const QRegularExpression whole(R"(^(\d{1,9})(\.0+)?$)");
    const auto match = whole.match(cell);
    return match.hasMatch() ? std::optional(match.captured(1).toInt()) : std::nullopt;
}

bool holdsNumber(const QStringList& row)
{
    return std::ranges::any_of(row, [](const QString& cell) { return classNumber(cell).has_value(); });
}

// "Class name", "class_name" and "ClassName" are one heading.
QString plainHeading(const QString& cell)
{
    static const QRegularExpression other(R"([\W_])");
    return cell.toLower().remove(other);
}

// From 0, for a heading that says nothing of names, to 3.
int nameHeadingRank(const QString& heading)
{
    static const std::array<QRegularExpression, 3> forms{
        QRegularExpression("^(?!file|image|folder|dir).*name$"),
        QRegularExpression("^(class)?(label|class|category|categories|species|title)(e?s)?$"),
        QRegularExpression("^(class|label|category|display)?names?$")};
    int rank = 3;
    while (rank > 0 && !forms[rank - 1].match(plainHeading(heading)).hasMatch())
        --rank;
    return rank;
}

bool isNumberHeading(const QString& heading)
{
    static const QRegularExpression form("^(class|label|category|target)?(id|idx|index|no|nr|num|number)?$");
    return !plainHeading(heading).isEmpty() && form.match(plainHeading(heading)).hasMatch();
}

struct TableColumn {
    QString heading;
    QStringList cells;
    /// Empty unless every cell is a whole number.
    QList<int> numbers;

    bool countsClasses() const
    {
        QList<int> sorted = numbers;
        std::ranges::sort(sorted);
        return !sorted.isEmpty() && sorted.first() <= 1 && sorted.last() - sorted.first() == sorted.size() - 1 &&
               std::ranges::adjacent_find(sorted) == sorted.end();
    }

    // Not amounts, colours, or the ids of WordNet and Freebase.
    bool holdsWords() const
    {
        static const QRegularExpression code(R"(^([\d\s.,%+-]*|#[[:xdigit:]]{6,8}|n\d{8}|/[a-z]/\w+)$)");
        return !std::ranges::all_of(cells, [](const QString& cell) { return code.match(cell).hasMatch(); });
    }
};

QList<TableColumn> tableColumns(const QStringList& header, const TableRows& rows, qsizetype width)
{
    QList<TableColumn> columns;
    for (qsizetype index = 0; index < width; ++index) {
        TableColumn column{header.value(index)};
        for (const QStringList& row : rows) {
            column.cells += row.value(index);
            if (const auto number = classNumber(row.value(index)))
                column.numbers += *number;
        }
        if (column.numbers.size() < rows.size())
            column.numbers.clear();
        columns += column;
    }
    return columns;
}

// A column that the header calls the class number; else the first, if it has no heading; else one that counts from 0.
const TableColumn* numberColumn(const QList<TableColumn>& columns)
{
    const TableColumn* best = nullptr;
    int bestRank = 0;
    for (const TableColumn& column : columns) {
        const bool isFirst = &column == &columns.first();
        int rank = column.countsClasses() && (isFirst || column.numbers.contains(0)) ? 2 : 0;
        if (isNumberHeading(column.heading))
            rank = column.countsClasses() ? 4 : 3;
        else if (rank == 0 && isFirst && column.heading.isEmpty())
            rank = 1;
        if (!column.numbers.isEmpty() && rank > bestRank) {
            best = &column;
            bestRank = rank;
        }
    }
    return best;
}

std::optional<LabelTable> chooseColumns(const QList<TableColumn>& columns)
{
    const TableColumn* numbers = numberColumn(columns);
    LabelTable table{.numbers = numbers ? numbers->numbers : QList<int>()};
    int bestRank = -1;
    int chosen = 0;
    for (int index = 0; index < columns.size(); ++index) {
        const int rank = nameHeadingRank(columns[index].heading);
        if (&columns[index] == numbers || (!columns[index].holdsWords() && rank < 3))
            continue;
        if (rank > bestRank) {
            bestRank = rank;
            chosen = index;
            table.guessedColumn = 0;
        } else if (rank == bestRank) {
            table.guessedColumn = chosen + 1;
        }
    }
    table.names = columns[chosen].cells;
    return bestRank < 0 ? std::nullopt : std::optional(table);
}

std::optional<LabelTable> tableWithSeparator(const QString& text, QChar separator, int classes)
{
    TableRows rows = tableRows(text, separator);
    const auto isHeader = [](const QStringList& row) {
        return !holdsNumber(row) && std::ranges::any_of(row, nameHeadingRank);
    };
    auto header = std::ranges::find_if(rows, isHeader);
    if (header == rows.end() && rows.size() > 1 && !holdsNumber(rows[0]) && holdsNumber(rows[1]))
        header = rows.begin();
    QStringList headings;
    if (header != rows.end() && rows.end() - header > (classes + 1) / 2) {
        headings = *header;
        rows.erase(rows.begin(), header + 1);
    }
    // A row of totals, or a note, may follow the classes.
    if (rows.size() > classes && classNumber(rows.first().first()))
        rows.removeIf([](const QStringList& row) { return !classNumber(row.first()); });
    if (2 * rows.size() <= classes)
        return std::nullopt;

    const qsizetype width = std::ranges::max(rows, {}, [](const QStringList& row) { return row.size(); }).size();
    const QList<TableColumn> columns = tableColumns(headings, rows, std::max(width, headings.size()));
    const auto filled = [](const QStringList& row) { return row.size() - row.count(QString()); };
    if (!headings.isEmpty()) {
        const bool isNumbersAndNames = filled(headings) == 2 && headings.size() == 2 && numberColumn(columns);
        return isNumbersAndNames || width > headings.size() ? std::nullopt : chooseColumns(columns);
    }
    // Without a header, "0,Pepper, bell" is a number and a name: a table has no space after only some of its commas.
    static const QRegularExpression spacedName(R"(^\d+,[^\s"][^"\n]*, |^\d+[^\d,"\n][^"\n]*,)",
                                               QRegularExpression::MultilineOption);
    const bool isEven = std::ranges::all_of(rows, [&](const QStringList& row) { return filled(row) >= 3; });
    if (!isEven || !numberColumn(columns) || (separator == ',' && text.contains(spacedName)))
        return std::nullopt;
    return chooseColumns(columns);
}

} // namespace

std::optional<LabelTable> readLabelTable(const QString& text, int classes)
{
    for (const QChar separator : {u'\t', u';', u'|', u','}) {
        if (auto table = text.contains(separator) ? tableWithSeparator(text, separator, classes) : std::nullopt)
            return table;
    }
    return std::nullopt;
}

} // namespace vitrine
