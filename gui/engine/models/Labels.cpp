#include "gui/engine/models/Labels.h"

#include "core/analysis/PatchMap.h"
#include "gui/io/ImageNet.h"
#include "gui/io/LabelFile.h"
#include "gui/io/SafeFile.h"

#include <QSet>

namespace vitrine {
namespace {

QStringList imageNet1kLabels()
{
    QStringList labels = imageNetLines();
    for (QString& label : labels)
        label.remove(0, label.indexOf('\t') + 1);
    return labels;
}

// Most models have the 1,000 classes, and are spared reading the long list.
bool isSynonymList(const QString& label)
{
    static const QSet<QString> common = [] {
        const QStringList labels = imageNet1kLabels();
        return QSet<QString>(labels.begin(), labels.end());
    }();
    return common.contains(label) || isImageNetLabel(label);
}

} // namespace

QStringList imageNetLines()
{
    return QString::fromUtf8(readFile(":/labels/imagenet-1k.txt", 1 << 20)).split('\n', Qt::SkipEmptyParts);
}

Labels chooseLabels(const std::vector<std::string>& own, const QString& file, bool isTaught)
{
    const int count = int(own.size());
    Labels labels;
    for (const std::string& name : file.isEmpty() ? own : readLabelFile(file, count))
        labels.full << QString::fromStdString(name);

    if (labels.full.count(QString()) == count) {
        labels.full = count == 1000 ? imageNet1kLabels() : largeImageNetLabels(count);
        labels.full.resize(count);
    }
    for (int i = 0; i < count; ++i) {
        if (labels.full[i].isEmpty())
            labels.full[i] = QString("class %1").arg(i);
        // A user's own names are shown whole.
        const QString name = labels.full[i].simplified();
        const bool hasSynonyms = file.isEmpty() && !isTaught && name.contains(", ") && isSynonymList(name);
        labels.brief << (hasSynonyms ? name.section(", ", 0, 0) : name);
    }
    return labels;
}

std::vector<int> classOrder(const std::vector<float>& logits, Scoring scoring)
{
    return ranking(scoring == Scoring::Raw ? std::vector<float>(logits.size()) : logits);
}

std::vector<Prediction> topPredictions(const std::vector<float>& logits, Scoring scoring, const Labels& labels,
                                       int count)
{
    const std::vector<float> scores = scoresOf(logits, scoring);
    std::vector<Prediction> top;
    for (const int index : classOrder(logits, scoring)) {
        if (int(top.size()) == count)
            break;
        top.push_back({index, labels.brief[index], scores[index]});
    }
    return top;
}

} // namespace vitrine
