#include "gui/engine/folder/MapTests.h"

#include "gui/engine/folder/FolderFeatures.h"

namespace vitrine {
namespace {

constexpr int curvePoints = curveSteps + 1;

} // namespace

MapTests::MapTests(CacheAccess& waiting, const FolderRun& run, int sample, bool inserts)
    : Pass(run.folder->path), m_orders(patchOrdersOf(*run.model))
{
    const QStringList photos = run.folder->inOrder().mid(0, sample);
    const int width = int(m_orders.size()) * curvePoints;
    const auto compute = [=, orders = m_orders](int index, const QImage&, CacheAccess& access) {
        const auto own = run.runOf(access, photos[index], true);
        Vector points(width);
        float* next = points.data();
        for (const PatchOrder order : orders)
            next = std::ranges::copy(deletionCurve(access, own, order, own->classOrder()[0], inserts), next).out;
        return points;
    };
    const QString key =
        cacheKey("curves with random ties", measureKey(waiting, *run.model, run.spec), run.model->readOutKey, inserts);
    add({"Testing the maps",
         photos,
         {key, width, run.spec.optionsForMany(), compute},
         [this](int, const FeatureStore::Record& record) { m_curves.push_back(record.features); }});
}

int MapTests::photos() const
{
    const auto lock = lockResults();
    return int(m_curves.size());
}

std::vector<MapTests::Curve> MapTests::curves() const
{
    const auto lock = lockResults();
    std::vector<Curve> curves;
    for (int k = 0; k < std::ssize(m_orders) && !m_curves.empty(); ++k) {
        const auto meanOf = [&](const std::function<double(const float* curve)>& valueOf) {
            std::vector<double> values(m_curves.size());
            std::ranges::transform(m_curves, values.begin(),
                                   [&](const Vector& all) { return valueOf(all.data() + k * curvePoints); });
            return estimateMean(values).clamped();
        };
        Curve curve{m_orders[k], {}, meanOf([](const float* first) {
                        return areaUnder({first, first + curvePoints});
                    })};
        for (int step = 0; step < curvePoints; ++step)
            curve.points.push_back(meanOf([=](const float* first) { return first[step]; }));
        curves.push_back(curve);
    }
    return curves;
}

} // namespace vitrine
