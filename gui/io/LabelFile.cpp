#include "gui/io/LabelFile.h"

#include "gui/io/LabelTable.h"
#include "gui/io/Table.h"
#include "gui/scene/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>

namespace vitrine {
namespace {

constexpr qint64 maxLabelFileBytes = 16'000'000;
constexpr qsizetype spareLabelLines = 10'000;

struct NumberedName {
    int number;
    QString name;
};

// A spreadsheet's cell, or a string copied from a program, loses its quotes and the separators after it.
QString bareName(QString cell)
{
    while (!cell.isEmpty() && (cell.back().isSpace() || cell.back() == ',' || cell.back() == ';'))
        cell.chop(1);
    cell = cell.trimmed();
    if (cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'')
        return cell.mid(1, cell.size() - 2).trimmed();
    return cell.size() > 1 && cell.front() == '"' && cell.back() == '"' ? parseCsv(cell, '\0').value(0).value(0) : cell;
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
    /// `classes` is 0 for a list of words, which may have up to `most`.
    LabelParser(QString path, int classes, int most, Warnings* warnings = nullptr)
        : m_path(std::move(path)), m_classes(classes), m_most(most), m_warnings(warnings)
    {
    }

    QStringList parse() const
    {
        // A list of names may start with one in brackets, such as "[none]".
        static const QRegularExpression jsonStart(R"(^(\{|\[(\s*["'\[{]|[^\]\n]*+(\n|\z)|.*+\z)))");
        const QString text = readTextFile(m_path, maxLabelFileBytes);
        const QString trimmed = text.trimmed();
        // A file that was chosen by mistake would take seconds to go through.
        const qsizetype cells = text.count(',') + text.count(';') + text.count('\t') + text.count('|');
        if (const qsizetype count = trimmed.count('\n') + 1;
            count > 2 * qsizetype(m_most) + spareLabelLines || cells > 10 * qsizetype(m_most) + 100 * spareLabelLines)
            throw m_classes == 0
                ? tooManyWords()
                : error(QString("The file has %1 lines, and the model has %2 classes.").arg(count).arg(m_classes),
                        "Check that it is the right file.");
        const bool isJson =
            trimmed.contains(jsonStart) || (!trimmed.isEmpty() && m_path.endsWith(".json", Qt::CaseInsensitive));
        QStringList names = isJson ? fromJson(trimmed) : fromText(text);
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

    Error tooManyWords() const
    {
        return makeError(Error::Code::Limit, m_path,
                         "The file has more words than the limit of " + QLocale(QLocale::English).toString(m_most) +
                             '.',
                         "Give fewer.");
    }

    void requireCount(qsizetype count) const
    {
        if (m_classes == 0 && count > m_most)
            throw tooManyWords();
        if (count != m_classes && m_classes != 0)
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

    QStringList fromText(const QString& text) const
    {
        if (const auto table = readLabelTable(text, m_path)) {
            std::vector<NumberedName> names;
            names.reserve(table->names.size());
            for (int row = 0; row < table->names.size(); ++row)
                names.push_back({table->numbers.value(row, row), table->names[row]});
            return inOrder(std::move(names));
        }
        QStringList lines = linesOfNames(text);
        if (const auto names = fromNumbered(lines))
            return *names;
        // ImageNet's synonyms and other names with commas have a space after each.
        static const QRegularExpression twoCells(R"(^[^",;\t]+[,;\t][\p{L}\d])");
        if (lines.size() > 1 && std::ranges::all_of(lines, [](const QString& line) { return line.contains(twoCells); }))
            throw error("The file has several columns, and does not say which holds the names.",
                        "Give the right one the heading \"name\", or put each whole line in quotes.");
        if (lines.size() == 1 && m_classes != 1)
            lines = parseCsv(lines.front(), separatorOf(lines.front())).value(0);
        std::ranges::transform(lines, lines.begin(), bareName);
        return lines;
    }

    /// Without blank lines, comments, and a heading with the title above it.
    QStringList linesOfNames(const QString& text) const
    {
        QStringList lines;
        qsizetype heading = -1;
        bool followsBlank = true;
        for (const QString& line : text.split('\n')) {
            const QString name = bareName(line);
            if (lines.size() < 4 && heading < 0 && (followsBlank || lines.back().startsWith('#')) &&
                nameHeadingRank(name) > 1)
                heading = lines.size();
            followsBlank = name.isEmpty();
            if (!followsBlank)
                lines += line.trimmed();
        }
        const qsizetype all = lines.size();
        if (heading + 1 < all)
            lines.remove(0, heading + 1);
        if (lines.size() > m_classes)
            lines.removeIf([](const QString& line) { return line.startsWith('#'); });
        if (m_warnings && lines.size() < all)
            m_warnings->push_back({m_path.toStdString(), "Its heading or comments are not taken for words.",
                                   "To ask for every line, write them as a JSON list."});
        return lines;
    }

    std::optional<QStringList> fromNumbered(const QStringList& lines) const
    {
        // "1.5 litres", "10-19" and "4-star" are names.
        static const QRegularExpression numberFirst(
            R"re(^[,;]*"?(?<number>\d{1,9})(?:\.0+(?=[",;\t]))?"?(?:\s*[,;\t|)]++|\s*[.:=](?!\d)|\s+-\s)\s*(?<name>.+)$)re");
        static const QRegularExpression numberLast(R"re(^(?<name>.+?)[,;\t:=]\s*"?(?<number>\d{1,9})"?[,;]*$)re");
        static const QRegularExpression numberAndSpace(R"(^(?<number>\d{1,9})\s+(?<name>.+)$)");
        for (const QRegularExpression* form : {&numberFirst, &numberLast}) {
            // Once every class has its number, the other lines can only be titles and notes.
            auto names = numberedLines(lines, *form);
            if (names.empty() || (std::ssize(names) != m_classes && 2 * std::ssize(names) <= lines.size()))
                continue;
            if (m_classes == 0 && !lines.back().contains(*form))
                throw error("The last line, \"" + lines.back() + "\", has no number, as the others do.",
                            "Number it, or remove it.");
            for (NumberedName& entry : names) {
                if (entry.name.trimmed().contains('\t') || entry.name.contains(R"(",")"))
                    throw error("The row of \"" + entry.name +
                                    "\" has more than two columns, and the rows do not line up.",
                                "Keep only the class numbers and the names.");
                entry.name = bareName(entry.name);
            }
            return inOrder(std::move(names));
        }

        const auto names = numberedLines(lines, numberAndSpace);
        const bool areAll = names.size() > 1 && std::ssize(names) == (m_classes == 0 ? lines.size() : m_classes);
        if (areAll && countsFrom(names, 0))
            return inOrder(names);
        if (areAll && countsFrom(names, 1))
            throw error("In \"1 " + names.front().name + "\", the number may or may not be part of the name.",
                        "Write \"1. name\" to number the lines, or put each whole line in quotes.");
        return std::nullopt;
    }

    QString m_path;
    int m_classes;
    int m_most;
    Warnings* m_warnings;
};

} // namespace

std::vector<std::string> readLabelFile(const QString& path, int classes)
{
    if (classes < 1)
        throw makeError(Error::Code::Usage, path, "The model has no classes to name.", "Leave the labels out.");
    std::vector<std::string> labels;
    for (const QString& name : LabelParser(path, classes, classes).parse())
        labels.push_back(name.normalized(QString::NormalizationForm_C).toStdString());
    return labels;
}

QStringList readWordFile(const QString& path, int most, Warnings* warnings)
{
    const QStringList words = LabelParser(path, 0, most, warnings).parse();
    if (words.isEmpty())
        throw makeError(Error::Code::Read, path, "The file has no words.", "Write one word or phrase a line.");
    return words;
}

} // namespace vitrine
