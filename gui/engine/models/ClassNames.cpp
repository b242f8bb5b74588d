#include "gui/engine/models/ClassNames.h"

#include "core/analysis/PatchMap.h"
#include "gui/scene/Text.h"

#include <QHash>
#include <QRegularExpression>

namespace vitrine {
namespace {

constexpr float wholeName = 4;

/// Up to 1 for pairs of letters in common, and more for containing the text, starting with it or being it.
float likeness(const QString& label, const QString& text)
{
    float best = 0;
    for (const QString& synonym : label.split(',') + QStringList{label}) {
        const QString name = synonym.simplified().toCaseFolded();
        if (name == text)
            return wholeName;
        int shared = 0;
        for (qsizetype i = 0; i + 1 < text.size(); ++i)
            shared += name.contains(text.mid(i, 2));
        const float pairs = float(shared) / float(std::max({name.size(), text.size(), qsizetype(1)}));
        best = std::max(best, pairs + float(name.contains(text)) + float((' ' + name).contains(' ' + text)));
    }
    // A word of the label's own name counts for more than one of a far-fetched synonym.
    return best + float(label.section(',', 0, 0).toCaseFolded().split(' ').contains(text));
}

std::vector<float> likenesses(const Labels& labels, const QString& text)
{
    const QString wanted = text.left(200).simplified().toCaseFolded();
    std::vector<float> scores;
    for (const QString& label : labels.full)
        scores.push_back(likeness(label, wanted));
    return scores;
}

QString plainName(QString name)
{
    return name.replace('_', ' ').simplified().normalized(QString::NormalizationForm_C).toCaseFolded();
}

/// Finds classes by their label as it is written; failing that, as it is read; failing that, by a synonym.
class NameIndex {
public:
    explicit NameIndex(const Labels& labels)
    {
        for (int index = 0; index < labels.full.size(); ++index) {
            m_exact[labels.full[index]] << index;
            m_whole[plainName(labels.full[index])] << index;
            for (const QString& synonym : labels.full[index].split(','))
                if (QList<int>& classes = m_synonyms[plainName(synonym)]; !classes.endsWith(index))
                    classes << index;
        }
    }

    QList<int> find(const QString& name) const
    {
        return m_exact.value(name, m_whole.value(plainName(name), m_synonyms.value(plainName(name))));
    }

private:
    QHash<QString, QList<int>> m_exact;
    QHash<QString, QList<int>> m_whole;
    QHash<QString, QList<int>> m_synonyms;
};

QList<int> classesWithId(const QString& id, const QStringList& imageNet, const Labels& own, const NameIndex& ownIndex)
{
    const auto line = std::ranges::find_if(
        imageNet, [&](const QString& each) { return each.startsWith(id + '\t', Qt::CaseInsensitive); });
    if (line == imageNet.end())
        return {};
    // Checkpoints word ImageNet's labels in their own ways, but keep its order.
    if (own.full.size() == imageNet.size() && own.full[0].startsWith("tench", Qt::CaseInsensitive))
        return {int(line - imageNet.begin())};
    const QString label = line->section('\t', 1);
    for (const QString& name : QStringList{label} + label.split(','))
        if (const QList<int> found = ownIndex.find(name); !found.isEmpty())
            return found;
    return {};
}

QString listedClasses(const Labels& labels, const std::vector<int>& classes)
{
    QStringList entries;
    for (std::size_t i = 0; i < std::min<std::size_t>(classes.size(), 5); ++i)
        entries << QString("“%1” (%2)").arg(labels.full[classes[i]], QString::number(classes[i]));
    return entries.join("; ");
}

/// Empty unless every name is a whole number.
QList<int> numbersOfFolders(const QStringList& names)
{
    QList<int> numbers;
    for (const QString& name : names) {
        bool isNumber = false;
        numbers << name.toUShort(&isNumber);
        if (!isNumber)
            return {};
    }
    return numbers;
}

/// Empty where the folders cannot be meant that way.
std::vector<int> classesByNumber(const QStringList& names, FolderNumbers meaning, int classes)
{
    QStringList sorted = names;
    const QList<int> present = numbersOfFolders(names);
    for (int number = 0; sorted.size() < classes && number < classes; ++number) // Some classes may have no folder.
        if (!present.contains(number))
            sorted << QString::number(number);
    sorted.sort();
    std::vector<int> found;
    for (const QString& name : names)
        found.push_back(meaning == FolderNumbers::Sorted ? int(sorted.indexOf(name))
                                                         : name.toInt() - int(meaning == FolderNumbers::FromOne));
    const bool fits = std::ranges::all_of(found, [&](int index) { return index >= 0 && index < classes; });
    return fits && meaning != FolderNumbers::Names ? found : std::vector<int>();
}

std::vector<int> classesOfNumberedFolders(const QStringList& names, const Labels& own,
                                          std::optional<FolderNumbers> meaning)
{
    const int classes = int(own.full.size());
    // ImageNet's order is fixed, and ImageNetV2 names its folders by it.
    if (!meaning && classes == 1000 && own.full[0].startsWith("tench", Qt::CaseInsensitive))
        meaning = FolderNumbers::Index;
    if (meaning)
        return classesByNumber(names, *meaning, classes);
    Question question{"folder-numbers", "The subfolders are named by numbers, which could be the classes' indices, or "
                                        "could have been sorted as text in training."};
    std::vector<std::vector<int>> readings;
    for (const FolderNumbers each : {FolderNumbers::Sorted, FolderNumbers::Index, FolderNumbers::FromOne}) {
        const std::vector<int> found = classesByNumber(names, each, classes);
        if (!found.empty() && std::ranges::count(readings, found) == 0) {
            readings.push_back(found);
            question.choices.push_back(folderNumberNames[int(each)].toStdString());
        }
    }
    if (readings.size() <= 1)
        return readings.empty() ? std::vector<int>() : readings.front();
    question.likeliest = question.choices.front();
    throw Error({}, {question});
}

} // namespace

QStringList wordsOfFolders(const QStringList& names, std::optional<FolderNumbers> numbers)
{
    const QStringList imageNet = imageNetLines();
    const QList<int> indices = numbersOfFolders(names);
    const bool mayBeIndices = !indices.isEmpty() && std::ranges::max(indices) < imageNet.size();
    if (mayBeIndices && !numbers && indices.size() < imageNet.size())
        throw Error({},
                    {{"folder-numbers",
                      "The subfolders are named by numbers, which could be words or the indices of ImageNet's classes.",
                      std::ranges::max(indices) > indices.size() ? "index" : "names",
                      {"index", "names"}}});
    QStringList words;
    QStringList whole;
    for (const QString& name : names) {
        const auto line = mayBeIndices && numbers != FolderNumbers::Names
                              ? imageNet.begin() + name.toInt()
                              : std::ranges::find_if(imageNet, [&](const QString& each) {
                                    return each.startsWith(name + '\t', Qt::CaseInsensitive);
                                });
        if (line == imageNet.end() && name.contains(QRegularExpression(R"(^n\d{8}$)")))
            throw makeError(
                Error::Code::Read, {},
                QString("The subfolder “%1” has a WordNet id that is not among ImageNet's 1,000.").arg(name),
                "Name it by its class.");
        whole << (line == imageNet.end() ? QString(name).replace('_', ' ') : line->section('\t', 1));
        words << (line == imageNet.end() ? whole.back() : whole.back().section(", ", 0, 0));
    }
    // Two classes may share their first synonym, and the two cranes their whole label.
    const QStringList brief = words;
    for (qsizetype i = 0; i < words.size(); ++i) {
        const auto isSame = [&](const QString& other) { return other.compare(brief[i], Qt::CaseInsensitive) == 0; };
        if (std::ranges::count_if(brief, isSame) > 1 && whole[i] != QString(names[i]).replace('_', ' '))
            words[i] = whole.count(whole[i]) == 1
                           ? whole[i]
                           : whole[i] + (names[i] == "134" || names[i].startsWith("n02") ? " bird" : " machine");
    }
    return words;
}

std::vector<int> classesOfFolders(const QStringList& names, const Labels& labels, const Labels& own,
                                  std::optional<FolderNumbers> numbers)
{
    const NameIndex index(labels);
    const NameIndex ownIndex(own);
    const auto isLabel = [&](const QString& name) {
        return !index.find(name).isEmpty() || !ownIndex.find(name).isEmpty();
    };
    if (!numbersOfFolders(names).isEmpty() && (numbers || !std::ranges::all_of(names, isLabel))) {
        if (std::vector<int> numbered = classesOfNumberedFolders(names, own, numbers); !numbered.empty())
            return numbered;
    }
    const QStringList imageNet = imageNetLines();
    std::vector<int> classes;
    QStringList unmatched;
    for (const QString& name : names) {
        QList<int> found = index.find(name);
        if (found.isEmpty())
            found = ownIndex.find(name);
        if (found.isEmpty())
            found = classesWithId(name, imageNet, own, ownIndex);
        if (found.size() > 1)
            throw makeError(Error::Code::Read, {},
                            QString("The subfolder “%1” fits more than one class: %2.")
                                .arg(name, listedClasses(labels, {found.begin(), found.end()})),
                            "Name it by its WordNet id, or by a synonym that only one of them has.");
        if (found.isEmpty())
            unmatched << name;
        else
            classes.push_back(found[0]);
    }
    if (unmatched.isEmpty())
        return classes;
    const QString others = unmatched.size() == 1
                               ? QString()
                               : QString(" The same goes for %1 more: “%2”%3.")
                                     .arg(QString::number(unmatched.size() - 1), unmatched.mid(1, 10).join("”, “"),
                                          unmatched.size() > 11 ? " and others" : "");
    throw makeError(Error::Code::Read, {},
                    QString("The subfolder “%1” matches no class of the model.").arg(unmatched[0]) + others,
                    "Rename it, name the model's classes with --labels, or give --classes for classes that you taught. "
                    "The nearest: " +
                        listedClasses(labels, classesLike(labels, unmatched[0])) + '.');
}

std::vector<int> classesLike(const Labels& labels, const QString& text)
{
    return ranking(likenesses(labels, text));
}

int classNamed(const Labels& labels, const QString& name)
{
    const std::vector<float> scores = likenesses(labels, name);
    const std::vector<int> order = ranking(scores);
    const auto matches = std::ranges::count(scores, wholeName);
    if (matches == 1)
        return order[0];

    QStringList candidates;
    for (std::size_t i = 0; i < std::min<std::size_t>(order.size(), matches > 1 ? std::min<qsizetype>(matches, 10) : 5);
         ++i)
        candidates << QString("%1 (%2)").arg(labels.full[order[i]], QString::number(order[i]));
    throw makeError(Error::Code::Usage, "--class",
                    QString(matches > 1 ? "“%1” names more than one class." : "No class is called “%1”.").arg(name),
                    (matches > 1 ? "Choose with --class-index: " : "The nearest, with their indices: ") +
                        candidates.join("; ") + '.');
}

} // namespace vitrine
