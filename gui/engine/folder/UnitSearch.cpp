#include "gui/engine/folder/UnitSearch.h"

#include "gui/engine/folder/FolderFeatures.h"

namespace vitrine {

UnitSearch::UnitSearch(CacheAccess& waiting, const FolderRun& run)
    : Pass(run.folder->path), m_units(unitsBefore(run.model->shape, run.model->shape.layers)), m_top(run.model->shape)
{
    const auto compute = [model = run.model->model, size = run.spec.inputSize](int, const QImage& pixels,
                                                                               CacheAccess& access) {
        return peaksOfUnits(*model, modelInput(*model, pixels, size), access.progress());
    };
    add({"Searching the photos",
         run.folder->inOrder(),
         {cacheKey("units", measureKey(waiting, *run.model, run.spec)), 2 * m_units, run.spec.optionsForMany(),
          compute},
         [this, order = run.folder->order](int index, const FeatureStore::Record& record) {
             m_top.add(order[index], record.features);
         }});
}

std::vector<TopPatches::Entry> UnitSearch::topPatchesOf(UnitId unit) const
{
    const auto lock = lockResults();
    return m_top.of(unit);
}

} // namespace vitrine
