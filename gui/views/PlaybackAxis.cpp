#include "gui/views/PlaybackAxis.h"

#include "core/analysis/Faithfulness.h"

namespace vitrine {
namespace {

class LayerAxis : public PlaybackAxis {
public:
    explicit LayerAxis(bool isRange) : m_isRange(isRange) {}

    QString name(const FigureSpec&) const override { return "Layer"; }

    QStringList stops(const ModelShape& shape) const override
    {
        QStringList numbers;
        for (int layer = 1; layer <= shape.layers; ++layer)
            numbers << QString::number(layer);
        return numbers;
    }

    int stopOf(const FigureSpec& spec, const Selection& at, const ModelShape& shape) const override
    {
        return spec.layer > 0 ? std::min(spec.layer, shape.layers) - 1 : at.layer;
    }

    void goTo(FigureSpec& spec, int stop) const override { spec.layer = stop + 1; }

    std::optional<int> rangeStart(const Selection& at) const override
    {
        return m_isRange ? std::optional(at.firstLayer) : std::nullopt;
    }

    /// A range grows up to the chosen layer. A single layer steps through them all.
    Frames frames(const Selection& at, const ModelShape& shape) const override
    {
        return {(m_isRange ? at.layer + 1 : shape.layers) - at.firstLayer, tickMilliseconds(),
                [this, first = at.firstLayer](FigureSpec& spec, int frame) { goTo(spec, first + frame); }};
    }

private:
    bool m_isRange;
};

/// From 0% to 100%.
class TenthsAxis : public PlaybackAxis {
public:
    QStringList stops(const ModelShape&) const override
    {
        QStringList shares;
        for (int tenths = 0; tenths <= 10; ++tenths)
            shares << QString("%1%").arg(10 * tenths);
        return shares;
    }

    std::optional<int> rangeStart(const Selection&) const override { return 0; }
};

class PatchShareAxis : public TenthsAxis {
public:
    static_assert(curveSteps == 10);

    QString name(const FigureSpec& spec) const override { return spec.inserts ? "Inserted" : "Deleted"; }
    int stopOf(const FigureSpec& spec, const Selection&, const ModelShape&) const override { return spec.step; }
    void goTo(FigureSpec& spec, int stop) const override { spec.step = stop; }

    Frames frames(const Selection&, const ModelShape&) const override
    {
        return {curveSteps + 1, tickMilliseconds(), [this](FigureSpec& spec, int frame) { goTo(spec, frame); }, true};
    }
};

class SeparationAxis : public TenthsAxis {
public:
    QString name(const FigureSpec&) const override { return "Apart"; }

    int stopOf(const FigureSpec& spec, const Selection&, const ModelShape&) const override
    {
        return qRound(10 * spec.apart);
    }

    void goTo(FigureSpec& spec, int stop) const override { spec.apart = stop / 10.0; }
    bool playsOnce() const override { return true; }
    int tickMilliseconds() const override { return 25; }

    bool advance(FigureSpec& spec, const Selection&, const ModelShape&) const override
    {
        spec.apart = std::min(1.0, qRound(100 * spec.apart + 1) / 100.0);
        return spec.apart < 1;
    }

    Frames frames(const Selection&, const ModelShape&) const override
    {
        constexpr int moving = 40;
        constexpr int resting = 8; // at each end
        return {moving + 2 * resting, 60, [](FigureSpec& spec, int frame) {
                    spec.apart = std::clamp(double(frame - resting) / moving, 0.0, 1.0);
                }};
    }
};

} // namespace

bool PlaybackAxis::advance(FigureSpec& spec, const Selection& at, const ModelShape& shape) const
{
    const int next = stopOf(spec, at, shape) + 1;
    goTo(spec, next < stops(shape).size() ? next : rangeStart(at).value_or(0));
    return true;
}

void PlaybackAxis::step(FigureSpec& spec, const Selection& at, const ModelShape& shape, int count) const
{
    goTo(spec, std::clamp(stopOf(spec, at, shape) + count, 0, int(stops(shape).size()) - 1));
}

const PlaybackAxis* layerAxis()
{
    static const LayerAxis axis(false);
    return &axis;
}

const PlaybackAxis* layerRangeAxis()
{
    static const LayerAxis axis(true);
    return &axis;
}

const PlaybackAxis* patchShareAxis()
{
    static const PatchShareAxis axis;
    return &axis;
}

const PlaybackAxis* separationAxis()
{
    static const SeparationAxis axis;
    return &axis;
}

} // namespace vitrine
