#include "gui/io/ImageNet.h"

#include "gui/io/SafeFile.h"

#include <QSet>

namespace vitrine {
namespace {

QStringList labelResourceLines(const QString& name)
{
    return QString::fromUtf8(readFile(":/labels/" + name, 1 << 20)).split('\n', Qt::SkipEmptyParts);
}

} // namespace

QStringList largeImageNetLabels(int classes)
{
    if (classes < 10'000)
        return {};
    for (const QString& head : labelResourceLines("imagenet-heads.txt")) {
        if (head.section('\t', 0, 0).toInt() != classes)
            continue;
        const QStringList all = labelResourceLines("imagenet-21k.txt");
        QStringList labels;
        for (const QString& range : head.section('\t', 1).split(' ')) {
            const int first = range.section('-', 0, 0).toInt();
            labels += all.mid(first, range.section('-', -1).toInt() - first + 1);
        }
        return labels;
    }
    return {};
}

bool isImageNetLabel(const QString& label)
{
    static const QSet<QString> labels = [] {
        const QStringList lines = labelResourceLines("imagenet-21k.txt");
        return QSet<QString>(lines.begin(), lines.end());
    }();
    return labels.contains(label);
}

} // namespace vitrine
