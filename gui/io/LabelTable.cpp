#include "gui/io/LabelTable.h"

#include "gui/io/Table.h"
#include "gui/scene/Text.h"

#include <QRegularExpression>

#include <algorithm>

namespace vitrine {
namespace {

struct TableColumn {
    QString heading;
    QStringList cells;
    QList<int> numbers; ///< Empty unless every cell is a whole number.

    /// How surely it numbers the classes: by its heading, by counting them, or by coming first without a heading.
    int numberRank(bool isFirst) const
    {
        static const QRegularExpression named("^(class|label|category|target)?(id|idx|index|no|nr|num|number)?$");
        QList<int> sorted = numbers;
        std::ranges::sort(sorted);
        const bool counts = !sorted.isEmpty() && sorted.first() <= 1 &&
                            sorted.last() - sorted.first() == sorted.size() - 1 &&
                            std::ranges::adjacent_find(sorted) == sorted.end();
        if (sorted.isEmpty())
            return 0;
        if (!plainHeading(heading).isEmpty() && plainHeading(heading).contains(named))
            return counts ? 4 : 3;
        return counts && (isFirst || sorted.first() == 0) ? 2 : int(isFirst && heading.isEmpty());
    }

    /// -1 for amounts, colours, and the ids of WordNet and Freebase, unless the heading calls them names.
    int nameRank() const
    {
        static const QRegularExpression code(R"(^([\d\s.,%+-]*|#[[:xdigit:]]{6,8}|n\d{8}|/[a-z]/\w+)$)");
        const int rank = nameHeadingRank(heading);
        return rank < 3 && std::ranges::all_of(cells, [](const QString& cell) { return cell.contains(code); }) ? -1
                                                                                                               : rank;
    }
};

bool holdsNumber(const QStringList& row)
{
    return std::ranges::any_of(row, [](const QString& cell) { return wholeNumberIn(cell).has_value(); });
}

/// Takes the header and all above it out of `rows`. Empty if there is none.
QStringList takeHeader(TableRows& rows)
{
    const auto isFull = [](const QStringList& row) { return filledCells(row) > 1; };
    const auto first = std::ranges::find_if(rows, isFull);
    const auto top = rows.begin() + std::min<qsizetype>(rows.size(), first - rows.begin() + 4);
    auto header = std::find_if(first, top, [&](const QStringList& row) {
        return isFull(row) && !holdsNumber(row) && std::ranges::any_of(row, nameHeadingRank);
    });
    if (header == top)
        header = rows.end() - first > 1 && !holdsNumber(*first) && isFull(first[1]) && holdsNumber(first[1])
                     ? first
                     : rows.end();
    if (rows.end() - header < 2)
        return {};
    QStringList headings = *header;
    rows.erase(rows.begin(), header + 1);
    rows.removeAll(headings); // A long table may repeat it.
    return headings;
}

QList<TableColumn> tableColumns(const QStringList& headings, const TableRows& rows, qsizetype width)
{
    QList<TableColumn> columns;
    for (qsizetype index = 0; index < width; ++index) {
        TableColumn column{headings.value(index)};
        for (const QStringList& row : rows) {
            column.cells += row.value(index);
            if (const auto number = wholeNumberIn(row.value(index)))
                column.numbers += *number;
        }
        if (column.numbers.size() < rows.size())
            column.numbers.clear();
        columns += column;
    }
    return columns;
}

} // namespace

std::optional<LabelTable> readLabelTable(const QString& text, const QString& path)
{
    const char separator = separatorOf(text);
    TableRows rows = parseCsv(text, separator);
    rows.removeIf([](const QStringList& row) { return row.first().startsWith("# "); });
    const QStringList headings = takeHeader(rows);
    // Titles, notes and a row of totals have no class number.
    const auto isNumbered = [](const QStringList& row) { return wholeNumberIn(row.first()).has_value(); };
    if (2 * std::ranges::count_if(rows, isNumbered) > rows.size())
        rows.removeIf([&](const QStringList& row) { return !isNumbered(row); });
    if (rows.size() > 1 && QStringList{"total", "totals", "sum"}.contains(plainHeading(rows.last().first())))
        rows.removeLast();
    // Without a header, "0,Pepper, bell" is a number and a name: a table has no space after only some of its commas.
    static const QRegularExpression spacedName(R"(^\d+,[^\s"][^"\n]*, |^\d+[^\d,"\n][^"\n]*,)",
                                               QRegularExpression::MultilineOption);
    const bool isEven = std::ranges::all_of(rows, [](const QStringList& row) { return filledCells(row) >= 3; });
    if (rows.isEmpty() || (headings.isEmpty() && (!isEven || (separator == ',' && text.contains(spacedName)))))
        return std::nullopt;

    const QStringList widest = std::ranges::max(rows, {}, [](const QStringList& row) { return row.size(); });
    if (!headings.isEmpty() && widest.size() > headings.size()) {
        if (headings.size() == 2 && isNumbered(widest)) // Its names hold separators, and are read line by line.
            return std::nullopt;
        throw makeError(Error::Code::Read, path,
                        "The row \"" + widest.join(separator) + "\" has too many cells, so the rows do not line up.",
                        "Put names that hold a comma in quotes.");
    }
    const QList<TableColumn> columns = tableColumns(headings, rows, std::min<qsizetype>(widest.size(), 100));
    const auto numberRank = [&](const TableColumn& column) { return column.numberRank(&column == columns.data()); };
    const TableColumn& numbers = *std::ranges::max_element(columns, {}, numberRank);
    const bool hasNumbers = numberRank(numbers) > 0;
    QList<int> ranks;
    for (const TableColumn& column : columns)
        ranks << (hasNumbers && &column == &numbers ? -1 : column.nameRank());
    const int best = std::ranges::max(ranks);
    if (best < 0 || (headings.isEmpty() && !hasNumbers))
        return std::nullopt;
    const TableColumn& names = columns[ranks.indexOf(best)];
    if (ranks.count(best) > 1)
        throw makeError(Error::Code::Read, path,
                        QString("The names could be in column %1 or in column %2.")
                            .arg(ranks.indexOf(best) + 1)
                            .arg(ranks.lastIndexOf(best) + 1),
                        "Give the right one the heading \"name\".");
    return LabelTable{names.cells, hasNumbers ? numbers.numbers : QList<int>()};
}

} // namespace vitrine
