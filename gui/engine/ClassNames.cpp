#include "gui/engine/ClassNames.h"

#include "core/analysis/PatchMap.h"
#include "gui/io/Text.h"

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

} // namespace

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
