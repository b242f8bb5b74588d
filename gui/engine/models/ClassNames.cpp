#include "gui/engine/models/ClassNames.h"

#include "core/analysis/PatchMap.h"
#include "gui/io/Text.h"

#include <QHash>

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

} // namespace

std::vector<int> classesOfFolders(const QStringList& names, const Labels& labels, const Labels& own)
{
    const NameIndex index(labels);
    const NameIndex ownIndex(own);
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
