#include "core/analysis/Neurons.h"

#include "core/model/Forward.h"

#include <algorithm>

namespace vitrine {
namespace {

struct PeakRecorder : Hooks {
    PeakRecorder(const ModelShape& shape, int patchCount)
        : patches(patchCount), peaks(Matrix::Zero(2 * shape.layers, shape.mlpSize))
    {
    }

    void mlpActivated(int layer, MatrixRef activated) override
    {
        const auto values = activated.bottomRows(patches); // [N, F]
        auto highest = peaks.row(layer).array();
        auto where = peaks.row(peaks.rows() / 2 + layer).array();
        highest = values.row(0);
        for (int patch = 1; patch < patches; ++patch) {
            where = (values.row(patch).array() > highest).select(float(patch), where);
            highest = highest.max(values.row(patch).array());
        }
    }

    int patches;
    Matrix peaks; ///< [2L, F]
};

} // namespace

Vector peaksOfUnits(const Model& model, ModelInput input, const Progress& progress)
{
    PeakRecorder recorder(model.shape, input.geometry.grid().count());
    forward(model, std::move(input), {&recorder}, progress);
    return Eigen::Map<const Vector>(recorder.peaks.data(), recorder.peaks.size());
}

TopPatches::TopPatches(const ModelShape& shape)
    : m_units(shape.mlpSize), m_entries(std::size_t(shape.layers) * shape.mlpSize * most)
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
    const auto first = m_entries.begin() + (std::ptrdiff_t(unit.layer) * m_units + unit.unit) * most;
    return {first, first + m_count};
}

} // namespace vitrine
