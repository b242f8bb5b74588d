#include "gui/views/PlaybackAxis.h"

#include "core/analysis/Faithfulness.h"
#include "gui/draw/PhotoFrame.h"
#include "gui/views/View.h"

namespace vitrine {
namespace {

/// A row and a column mean another place on another stage's grid.
void pinPlace(Scene& scene, const Selection& at, const InputGeometry& geometry)
{
    if (at.patch && scene.figure.query.kind == Query::Kind::Patch)
        scene.figure.query = Query::at(placeOf(geometry, *at.patch));
}

class LayerAxis : public PlaybackAxis {
public:
    explicit LayerAxis(bool isRange) : m_isRange(isRange) {}

    QString name(const Scene&) const override { return "Layer"; }

    QStringList stops(const Run& run) const override
    {
        QStringList numbers;
        for (int layer = 1; layer <= run.shape().layers; ++layer)
            numbers << QString::number(layer);
        return numbers;
    }

    int stopOf(const Scene& scene, const Selection& at, const Run& run) const override
    {
        return scene.figure.layer > 0 ? std::min(scene.figure.layer, run.shape().layers) - 1 : at.layer;
    }

    void goTo(Scene& scene, const Run&, int stop) const override { scene.figure.layer = stop + 1; }

    std::optional<int> rangeStart(const Selection& at) const override
    {
        return m_isRange ? std::optional(at.firstLayer) : std::nullopt;
    }

    /// A range grows up to the chosen layer. A single layer steps through them all.
    Frames frames(const Selection& at, const Run& run) const override
    {
        return {
            (m_isRange ? at.layer + 1 : run.shape().layers) - at.firstLayer, tickMilliseconds(),
            [at, geometry = run.geometryAt(at.layer), hasStages = run.shape().hasStages()](Scene& scene, int frame) {
                scene.figure.layer = at.firstLayer + frame + 1;
                if (hasStages)
                    pinPlace(scene, at, geometry);
            }};
    }

private:
    bool m_isRange;
};

/// An exported animation still steps through the layers alone.
class LayerAndPoolAxis : public LayerAxis {
public:
    LayerAndPoolAxis() : LayerAxis(false) {}

    QStringList stops(const Run& run) const override
    {
        return LayerAxis::stops(run) + (run.shape().poolsByAttention() ? QStringList{"Pool"} : QStringList());
    }

    int stopOf(const Scene& scene, const Selection& at, const Run& run) const override
    {
        const bool isPool = scene.figure.layer == FigureSpec::poolLayer && run.shape().poolsByAttention();
        return isPool ? run.shape().layers : LayerAxis::stopOf(scene, at, run);
    }

    void goTo(Scene& scene, const Run& run, int stop) const override
    {
        scene.figure.layer = stop == run.shape().layers ? FigureSpec::poolLayer : stop + 1;
    }
};

/// This axis runs from 0% to 100% in tenths.
class TenthsAxis : public PlaybackAxis {
public:
    QStringList stops(const Run&) const override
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

    QString name(const Scene& scene) const override { return scene.figure.inserts ? "Inserted" : "Deleted"; }
    int stopOf(const Scene& scene, const Selection&, const Run&) const override { return scene.figure.step; }
    void goTo(Scene& scene, const Run&, int stop) const override { scene.figure.step = stop; }

    Frames frames(const Selection&, const Run&) const override
    {
        return {curveSteps + 1, tickMilliseconds(), [](Scene& scene, int frame) { scene.figure.step = frame; }, true};
    }
};

class SeparationAxis : public TenthsAxis {
public:
    QString name(const Scene&) const override { return "Apart"; }

    int stopOf(const Scene& scene, const Selection&, const Run&) const override
    {
        return qRound(10 * scene.figure.apart);
    }

    void goTo(Scene& scene, const Run&, int stop) const override { scene.figure.apart = stop / 10.0; }
    bool playsOnce() const override { return true; }
    void rewind(Scene& scene) const override { scene.figure.apart = 0; }
    int tickMilliseconds() const override { return 25; }

    bool advance(Scene& scene, const Selection&, const Run&) const override
    {
        scene.figure.apart = std::min(1.0, qRound(100 * scene.figure.apart + 1) / 100.0);
        return scene.figure.apart < 1;
    }

    Frames frames(const Selection&, const Run&) const override
    {
        constexpr int moving = 40;
        constexpr int resting = 8; // at each end
        return {moving + 2 * resting, 60, [](Scene& scene, int frame) {
                    scene.figure.apart = std::clamp(double(frame - resting) / moving, 0.0, 1.0);
                }};
    }
};

} // namespace

bool PlaybackAxis::advance(Scene& scene, const Selection& at, const Run& run) const
{
    const int next = stopOf(scene, at, run) + 1;
    if (run.shape().hasStages())
        pinPlace(scene, at, run.geometryAt(at.layer));
    goTo(scene, run, next < stops(run).size() ? next : rangeStart(at).value_or(0));
    return true;
}

void PlaybackAxis::step(Scene& scene, const Selection& at, const Run& run, int count) const
{
    if (run.shape().hasStages())
        pinPlace(scene, at, run.geometryAt(at.layer));
    goTo(scene, run, std::clamp(stopOf(scene, at, run) + count, 0, int(stops(run).size()) - 1));
}

const PlaybackAxis* axisOf(const Scene& scene, const View& view)
{
    const PlaybackAxis* own = view.info().axis;
    return movesThroughTraining(scene) && !(own && own->playsOnce()) ? trainingAxis() : own;
}

const PlaybackAxis* layerAxis()
{
    static const LayerAxis axis(false);
    return &axis;
}

const PlaybackAxis* layerAndPoolAxis()
{
    static const LayerAndPoolAxis axis;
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
