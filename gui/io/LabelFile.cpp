#include "gui/io/LabelFile.h"

#include "gui/io/LabelTable.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace vitrine {
namespace {

constexpr qint64 maxLabelFileBytes = 16'000'000;
constexpr qsizetype spareLabelLines = 10'000;
/// In place of a number of classes.
constexpr int anyLabelCount = 0;

bool isLabelHeading(const QString& cell)
{
    static const QRegularExpression heading(R"(^((class|label|category)[ _]?)?(name|label|class|category)(e?s)?:?$)",
                                            QRegularExpression::CaseInsensitiveOption);
    return heading.match(cell).hasMatch();
}

struct NumberedName {
    int number;
    QString name;
};

// A spreadsheet's cell, or a string copied from a program, loses its quotes and the separators after it.
QString bareName(QString cell)
{
    static const QRegularExpression padding(R"([\s,;]+$)");
    static const QRegularExpression quoted(R"re(^(?|"((?:[^"]|"")*+)"|'([^']*)')$)re");
    cell = cell.remove(padding).trimmed();
    const auto match = quoted.match(cell);
    return match.hasMatch() ? match.captured(1).replace("\"\"", "\"").trimmed() : cell;
}

std::vector<NumberedName> numberedLines(const QStringList& lines, const QRegularExpression& form)
{
    std::vector<NumberedName> found;
    for (const QString& line : lines) {
        if (const auto match = form.match(line); match.hasMatch())
            found.push_back({match.captured("number").toInt(), match.captured("name")});
    }
    return found;
}

bool countsFrom(const std::vector<NumberedName>& names, int first)
{
    for (const NumberedName& name : names) {
        if (name.number != first++)
            return false;
    }
    return true;
}

class LabelParser {
public:
    LabelParser(QString path, int classes, Warnings* warnings)
        : m_path(std::move(path)), m_classes(classes), m_warnings(warnings)
    {
    }

    QStringList parse(const QByteArray& bytes) const
    {
        // A list of names may start with one in brackets, such as "[none]".
        static const QRegularExpression jsonStart(R"(^(\{|\[(\s*["'\[{]|[^\]\r\n]*+(\R|\z)|.*+\z)))");
        QStringDecoder decode(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
        const QString text = QString(decode(bytes)).trimmed();
        if (decode.hasError() || text.contains(QChar::Null))
            throw error("The file is not UTF-8 text.", "Save it as plain text in UTF-8.");
        const bool isJson =
            jsonStart.match(text).hasMatch() || (!text.isEmpty() && m_path.endsWith(".json", Qt::CaseInsensitive));
        QStringList names = isJson ? fromJson(text) : m_classes == anyLabelCount ? fromAllLines(text) : fromLines(text);
        requireCount(names.size());
        if (const qsizetype blank = names.indexOf(QString()); blank >= 0)
            throw error(QString("Class %1 has no name.").arg(blank), "Give every class a name, as text.");
        for (const QString& name : names) {
            if (name.startsWith('"') && name.count('"') % 2 == 1)
                throw error("The name " + name + " has no closing quote.", "Keep each name on one line.");
        }
        return names;
    }

private:
    Error error(const QString& cause, const QString& remedy) const
    {
        return makeError(Error::Code::Read, m_path, cause, remedy);
    }

    void requireCount(qsizetype count) const
    {
        if (count != m_classes && m_classes != anyLabelCount)
            throw error(QString("The file has %1 %2, and the model has %3 classes.")
                            .arg(count)
                            .arg(count == 1 ? "name" : "names")
                            .arg(m_classes),
                        "Write one name a line, in class order, and nothing else.");
    }

    QStringList inOrder(std::vector<NumberedName> names) const
    {
        requireCount(qsizetype(names.size()));
        std::ranges::stable_sort(names, {}, &NumberedName::number);
        QStringList ordered;
        for (const auto& [number, name] : names) {
            const qsizetype expected = ordered.size() + (names.front().number == 1 ? 1 : 0);
            if (number != expected)
                throw error(number < expected ? QString("The number %1 is used twice.").arg(number)
                                              : QString("No name has the number %1.").arg(expected),
                            "Number the names from 0 or 1 without gaps, or put each whole line in quotes.");
            ordered += name;
        }
        return ordered;
    }

    QStringList fromJson(const QString& text) const
    {
        QJsonParseError problem;
        const QByteArray json = text.toUtf8();
        const QJsonDocument document = QJsonDocument::fromJson(json, &problem);
        if (document.isNull())
            throw error(QString("The file is broken: line %1 is not valid JSON (%2).")
                            .arg(json.left(problem.offset).count('\n') + 1)
                            .arg(problem.errorString()),
                        "Mend it, or write one name a line in a text file.");
        if (document.isArray()) {
            QStringList names;
            for (const auto name : document.array())
                names += name.toString().trimmed();
            return names;
        }

        const QJsonObject object = document.object().value("id2label").toObject(document.object());
        std::vector<NumberedName> names;
        for (auto entry = object.begin(); entry != object.end(); ++entry) {
            bool isNumber = false;
            const int number = entry.key().toInt(&isNumber);
            // torchvision and Keras list a WordNet id before each name.
            const QJsonArray pair = entry->toArray();
            if (entry->isDouble())
                names.push_back({entry->toInt(-1), entry.key()});
            else if (isNumber)
                names.push_back({number, (pair.size() == 2 ? pair.last().toString() : entry->toString()).trimmed()});
            else
                throw error("The key \"" + entry.key() + "\" is not a class number.",
                            R"(Use a list of names, or an object such as {"0": "cat", "1": "dog"}.)");
        }
        return inOrder(std::move(names));
    }

    /// Every line is a name, but for comments and a header.
    QStringList fromAllLines(const QString& text) const
    {
        QStringList lines = text.split(QRegularExpression(R"(\R)"));
        const auto comments = lines.removeIf([](const QString& line) { return line.trimmed().startsWith('#'); });
        lines.removeIf([](const QString& line) { return bareName(line).isEmpty(); });
        const QStringList cells = lines.value(0).split(QRegularExpression("[,;\t]"));
        const bool hasHeader =
            std::ranges::any_of(cells, [](const QString& cell) { return isLabelHeading(bareName(cell)); });
        const int count = int(lines.size()) - int(hasHeader);
        if (m_warnings && (comments > 0 || (hasHeader && cells.size() == 1)))
            m_warnings->push_back({m_path.toStdString(), "Its heading or comments are not taken for words.",
                                   "To ask for every line, write them as a JSON list."});
        return count == 0 ? QStringList() : LabelParser(m_path, count, m_warnings).fromLines(lines.join('\n'));
    }

    QStringList fromLines(const QString& text) const
    {
        static const QRegularExpression lineBreak(R"(\R)");
        static const QRegularExpression separator("[,;\t]");
        // A data set that was chosen by mistake would take seconds to go through.
        if (const qsizetype count = text.count('\n') + 1; count > 4 * qsizetype(m_classes) + spareLabelLines)
            throw error(QString("The file has %1 lines, and the model has %2 classes.").arg(count).arg(m_classes),
                        "Check that it is the right file.");
        if (const auto table = readLabelTable(text, m_classes))
            return fromTable(*table);
        QStringList lines;
        for (const QString& line : text.split(lineBreak)) {
            if (!bareName(line).isEmpty())
                lines += line.trimmed();
        }
        if (lines.size() > m_classes)
            lines.removeIf([](const QString& line) { return line.startsWith('#'); });
        if (const auto names = fromNumbered(lines))
            return *names;

        if (lines.size() == 1 && m_classes > 1)
            lines = lines.front().split(separator, Qt::SkipEmptyParts);
        std::ranges::transform(lines, lines.begin(), bareName);
        if (lines.size() == m_classes + 1 && isLabelHeading(lines.front()))
            lines.removeFirst();
        return lines;
    }

    QStringList fromTable(const LabelTable& table) const
    {
        std::vector<NumberedName> names;
        names.reserve(table.names.size());
        for (int row = 0; row < table.names.size(); ++row)
            names.push_back({table.numbers.value(row, row), table.names[row]});
        QStringList ordered = inOrder(std::move(names));
        if (m_warnings && table.guessedColumn > 0)
            m_warnings->push_back({m_path.toStdString(),
                                   "Several columns could hold the names, and column " +
                                       std::to_string(table.guessedColumn) + " was used.",
                                   "To choose another, give it the heading \"name\".", Warning::Topic::Labels});
        return ordered;
    }

    std::optional<QStringList> fromNumbered(const QStringList& lines) const
    {
        // "1.5 litres" and "10-19" are names.
        static const QRegularExpression numberFirst(
            R"re(^[,;]*"?(?<number>\d{1,9})(?:\.0+(?=[",;\t]))?"?\s*(?:[,;\t|)]++|[.:=-](?!\d))\s*(?<name>.+)$)re");
        static const QRegularExpression numberLast(R"re(^(?<name>.+?)[,;\t:=]\s*"?(?<number>\d{1,9})"?[,;]*$)re");
        static const QRegularExpression numberAndSpace(R"(^(?<number>\d{1,9})\s+(?<name>.+)$)");
        for (const QRegularExpression* form : {&numberFirst, &numberLast}) {
            // Once every class has its number, the other lines can only be titles and notes.
            auto names = numberedLines(lines, *form);
            if (std::ssize(names) != m_classes && 2 * std::ssize(names) <= lines.size())
                continue;
            requireTwoColumns(lines, *form);
            for (NumberedName& entry : names)
                entry.name = bareName(entry.name);
            return inOrder(std::move(names));
        }

        const auto names = numberedLines(lines, numberAndSpace);
        if (std::ssize(names) == m_classes && countsFrom(names, 0))
            return inOrder(names);
        if (std::ssize(names) == m_classes && countsFrom(names, 1))
            throw error("In \"1 " + names.front().name + "\", the number may or may not be part of the name.",
                        "Write \"1. name\" to number the lines, or put each whole line in quotes.");
        return std::nullopt;
    }

    // A name may hold commas, so a further column shows only in the header, in quotes or by another separator.
    void requireTwoColumns(const QStringList& lines, const QRegularExpression& form) const
    {
        static const QRegularExpression threeHeadings(R"(^[^,;\t]*([,;\t])[^,;\t]+\1[^,;\t])");
        static const QRegularExpression twoCells(R"(\t\S|","|";")");
        const auto first = std::ranges::find_if(lines, [&](const auto& line) { return form.match(line).hasMatch(); });
        for (auto line = lines.begin(); line != lines.end(); ++line) {
            if (line + 1 == first ? line->contains(threeHeadings)
                                  : form.match(*line).captured("name").contains(twoCells))
                throw error("The line \"" + *line + "\" has more than two columns, and the rows do not line up.",
                            "Put names that hold a comma in quotes, or keep only the class numbers and the names.");
        }
    }

    QString m_path;
    int m_classes;
    Warnings* m_warnings;
};

} // namespace

std::vector<std::string> readLabelFile(const QString& path, int classes, Warnings* warnings)
{
    if (classes < 1)
        throw makeError(Error::Code::Usage, path, "The model has no classes to name.", "Leave the labels out.");
    std::vector<std::string> labels;
    for (const QString& name : LabelParser(path, classes, warnings).parse(readFile(path, maxLabelFileBytes)))
        labels.push_back(name.normalized(QString::NormalizationForm_C).toStdString());
    return labels;
}

QStringList readWordFile(const QString& path, Warnings* warnings)
{
    const QStringList words = LabelParser(path, anyLabelCount, warnings).parse(readFile(path, maxLabelFileBytes));
    if (words.isEmpty())
        throw makeError(Error::Code::Read, path, "The file has no words.", "Write one word or phrase a line.");
    return words;
}

} // namespace vitrine
