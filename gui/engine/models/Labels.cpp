#include "gui/engine/models/Labels.h"

#include "core/analysis/PatchMap.h"
#include "gui/io/LabelFile.h"
#include "gui/io/SafeFile.h"

namespace vitrine {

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

    if (count == 1000 && labels.full.count(QString()) == count) {
        const QStringList lines = imageNetLines();
        for (int i = 0; i < count; ++i)
            labels.full[i] = lines[i].section('\t', 1);
    }
    for (int i = 0; i < count; ++i) {
        if (labels.full[i].isEmpty())
            labels.full[i] = QString("class %1").arg(i);
        // A user's own names are shown whole: their commas need not separate synonyms.
        labels.brief
            << (file.isEmpty() && !isTaught ? labels.full[i].section(", ", 0, 0) : labels.full[i]).simplified();
    }
    return labels;
}

std::vector<Prediction> topPredictions(const std::vector<float>& probabilities, const Labels& labels, int count)
{
    std::vector<Prediction> top;
    for (const int index : ranking(probabilities)) {
        if (int(top.size()) == count)
            break;
        top.push_back({index, labels.brief[index], probabilities[index]});
    }
    return top;
}

} // namespace vitrine
