#include "gui/engine/video/Smoothing.h"

#include "core/analysis/PatchMap.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

constexpr int sketchSide = 8;

QImage sketchOf(const QImage& pixels)
{
    return pixels.isNull() ? pixels
                           : pixels.scaled(16 * sketchSide, 16 * sketchSide)
                                 .scaled(sketchSide, sketchSide, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                 .convertToFormat(QImage::Format_RGB888);
}

/// Motion changes such a coarse picture by a few levels on average, and another shot by dozens.
bool isCut(const QImage& before, const QImage& after)
{
    constexpr int mostLevelsInOneShot = 20;
    if (before.isNull() || after.isNull())
        return false;
    qsizetype change = 0;
    for (qsizetype i = 0; i < after.sizeInBytes(); ++i)
        change += std::abs(before.constBits()[i] - after.constBits()[i]);
    return change > mostLevelsInOneShot * after.sizeInBytes();
}

} // namespace

Smoothing::Smoothing(double seconds, std::shared_ptr<Smoothing> previous, const QImage& pixels)
    : m_seconds(seconds), m_elapsed(previous ? std::abs(seconds - previous->m_seconds) : 0), m_sketch(sketchOf(pixels)),
      m_previous(std::move(previous))
{
    if (m_previous && isCut(m_previous->m_sketch, m_sketch))
        m_previous.reset();
    // The chain is cut behind the frames that may still be drawn, or it would hold every frame there was.
    std::shared_ptr<Smoothing> finished = m_previous;
    for (int back = 0; back < 2 && finished; ++back)
        finished = finished->previous();
    if (finished) {
        const std::scoped_lock lock(finished->m_mutex);
        finished->m_previous.reset();
    }
}

std::shared_ptr<Smoothing> Smoothing::previous()
{
    const std::scoped_lock lock(m_mutex);
    return m_previous;
}

Smoothing::Kept Smoothing::before(const QString& key)
{
    const auto last = previous();
    if (!last)
        return {};
    const std::scoped_lock lock(last->m_mutex);
    return last->m_kept.value(key);
}

std::vector<float> Smoothing::average(const QString& key, std::vector<float> values, double timeConstant)
{
    if (const Kept last = before(key); last.values.size() == values.size()) {
        const auto kept = float(std::exp(-m_elapsed / timeConstant));
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = std::lerp(values[i], last.values[i], kept);
    }
    const std::scoped_lock lock(m_mutex);
    m_kept[key].values = values;
    return values;
}

std::vector<Prediction> Smoothing::predictions(const QString& key, const std::vector<float>& scores,
                                               const Labels& labels)
{
    constexpr std::size_t leading = 50;
    const std::vector<float> averages = average(key, scores, scoreSeconds);
    std::vector<int> order = before(key).order;
    std::vector<int> ranked = ranking(averages);
    ranked.resize(std::min(ranked.size(), leading));
    std::erase_if(order, [&](int index) { return std::ranges::count(ranked, index) == 0; });
    for (const int index : ranked)
        if (std::ranges::count(order, index) == 0)
            order.push_back(index);
    // Each class moves above the first that it clearly beats.
    for (auto each = order.begin(); each != order.end(); ++each)
        std::rotate(std::find_if(order.begin(), each,
                                 [&](int above) { return averages[*each] > overtaking * averages[above]; }),
                    each, each + 1);

    std::vector<Prediction> result;
    result.reserve(order.size());
    for (const int index : order)
        result.push_back({index, labels.brief[index], averages[index]});
    const std::scoped_lock lock(m_mutex);
    m_kept[key].order = order;
    return result;
}

} // namespace vitrine
