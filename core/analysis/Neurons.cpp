#include "core/analysis/Neurons.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Trace.h"

#include <algorithm>

namespace vitrine {
namespace {

struct PeakRecorder : Hooks {
    explicit PeakRecorder(const ModelShape& modelShape)
        : shape(modelShape), peaks(Matrix::Zero(2, unitsBefore(shape, shape.layers)))
    {
    }

    void mlpActivated(int layer, MatrixRef activated) override
    {
        const auto values = activated.bottomRows(activated.rows() - shape.prefix.count()); // [N, F]
        auto highest = peaks.row(0).segment(unitsBefore(shape, layer), values.cols()).array();
        auto where = peaks.row(1).segment(unitsBefore(shape, layer), values.cols()).array();
        highest = values.row(0);
        for (int patch = 1; patch < values.rows(); ++patch) {
            where = (values.row(patch).array() > highest).select(float(patch), where);
            highest = highest.max(values.row(patch).array());
        }
    }

    const ModelShape& shape;
    Matrix peaks; ///< [2, L · F]
};

struct UnitKeeper : Hooks {
    void mlpActivated(int, MatrixRef activated) override { values = activated; }

    Matrix values;
};

} // namespace

int unitsBefore(const ModelShape& shape, int layer)
{
    int count = 0;
    while (layer-- > 0)
        count += shape.stageOf(layer).mlpSize;
    return count;
}

Matrix unitValues(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    ExperimentHooks experiments(trace.experiments());
    UnitKeeper keeper;
    encode(model, trace.hidden(layer), {.grid = trace.patches()}, layer, layer + 1, {&experiments, &keeper}, progress);
    return std::move(keeper.values);
}

Vector peaksOfUnits(const Model& model, ModelInput input, const Progress& progress)
{
    PeakRecorder recorder(model.shape);
    forward(model, std::move(input), {&recorder}, progress);
    return Eigen::Map<const Vector>(recorder.peaks.data(), recorder.peaks.size());
}

TopPatches::TopPatches(const ModelShape& shape)
    : m_shape(shape), m_entries(std::size_t(unitsBefore(shape, shape.layers)) * most)
{
}

void TopPatches::add(int photo, const Vector& peaks)
{
    const Eigen::Index all = peaks.size() / 2;
    for (Eigen::Index unit = 0; unit < all; ++unit) {
        Entry* const list = &m_entries[unit * most];
        int place = m_count;
        for (; place > 0 && list[place - 1].value < peaks[unit]; --place)
            if (place < most)
                list[place] = list[place - 1];
        if (place < most)
            list[place] = {peaks[unit], photo, int(peaks[all + unit])};
    }
    m_count = std::min(m_count + 1, most);
}

std::vector<TopPatches::Entry> TopPatches::of(UnitId unit) const
{
    const auto first = m_entries.begin() + std::ptrdiff_t(unitsBefore(m_shape, unit.layer) + unit.unit) * most;
    return {first, first + m_count};
}

} // namespace vitrine
