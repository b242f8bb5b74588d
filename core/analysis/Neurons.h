#pragma once

#include "core/base/Progress.h"
#include "core/image/Preprocess.h"
#include "core/model/Experiments.h"

#include <vector>

namespace vitrine {

struct Model;

class Trace;

/// How many units the layers before this one have.
int unitsBefore(const ModelShape& shape, int layer);

/// [T, F]: one layer's units after the activation, under the trace's experiments.
Matrix unitValues(const Model& model, const Trace& trace, int layer, const Progress& progress = {});

/// [2 · L · F]: each unit's highest value on a patch, after the activation, by layer and then unit; and then the index
/// of that patch on its layer's grid.
Vector peaksOfUnits(const Model& model, ModelInput input, const Progress& progress = {});

/// For every unit, its highest patches in many photos, at most one a photo.
class TopPatches {
public:
    static constexpr int most = 12;

    struct Entry {
        float value = 0;
        int photo = 0;
        int patch = 0;
    };

    explicit TopPatches(const ModelShape& shape);

    /// `peaks` are as peaksOfUnits gives them.
    void add(int photo, const Vector& peaks);
    /// The highest first.
    std::vector<Entry> of(UnitId unit) const;

private:
    ModelShape m_shape;
    int m_count = 0;              ///< The entries that each unit has so far.
    std::vector<Entry> m_entries; ///< [L · F · most]
};

} // namespace vitrine
