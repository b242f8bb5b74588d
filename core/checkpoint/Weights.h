#pragma once

#include "core/base/Progress.h"
#include "core/checkpoint/formats/StoredTensor.h"
#include "core/kernels/Linear.h"
#include "core/model/LayerNorm.h"

#include <functional>
#include <set>

namespace vitrine {

/// Hands a checkpoint's tensors to a family's reader, refusing any that is missing, misshapen or not finite.
///
/// A reader runs twice. The first time only names and shapes are checked and every value comes back empty, so a
/// broken or oversized checkpoint is refused before anything is allocated.
class Weights {
public:
    /// `root` is what the file has before the names, for messages.
    Weights(std::filesystem::path file, std::string root, StoredTensors tensors);

    const std::filesystem::path& file() const { return m_file; }

    /// Ends the checking pass by refusing tensors that were not asked for.
    void requireAllUsed() const;
    /// Begins the reading pass, unless the model does not fit in memory.
    void startReading(const Progress& progress);
    bool isReading() const { return m_isReading; }

    bool has(const std::string& name) const { return m_tensors.contains(name); }
    bool hasPrefix(const std::string& prefix) const;
    const Dimensions& shape(const std::string& name) const { return find(name).shape; }
    /// How many of prefix0, prefix1 ... have tensors.
    int countNumbered(const std::string& prefix) const;
    /// The size of one axis of a tensor that has `rank` axes.
    int dimension(const std::string& name, int rank, int axis) const;
    /// Whether a short tensor holds only zeros. Its values are read in either pass.
    bool isZero(const std::string& name) const;
    /// Lets tensors whose names start with `prefix` go unused.
    void ignore(const std::string& prefix);
    /// The parameters handed out since the last call.
    std::int64_t takeParameterCount();

    /// A tensor as a matrix with `columns` columns.
    Matrix matrix(const std::string& name, const Dimensions& shape, int columns);
    Vector vector(const std::string& name, int size);
    /// Reads a LayerNorm from name.weight and name.bias.
    LayerNorm norm(const std::string& name, int width, float epsilon);
    /// From name.weight, whose first axis is the outputs, and name.bias. Several layers are stacked into one.
    Linear linear(const std::vector<std::string>& names, const Dimensions& shape, bool hasBias = true);
    /// Reads stacked layers whose biases are tensors of any name, or "" for a layer without.
    Linear linear(const std::vector<std::string>& names, const Dimensions& shape,
                  const std::vector<std::string>& biases);
    /// Reads one row of a table from the file each time that it is called. The table takes no memory.
    std::function<Vector(int row)> rowsOnDemand(const std::string& name, int rows, int columns);

    /// Throws, saying that this tensor `complaint`.
    [[noreturn]] void refuse(const std::string& name, const std::string& complaint) const;

private:
    const StoredTensor& find(const std::string& name) const;
    const StoredTensor& checked(const std::string& name, const Dimensions& shape);
    const StoredTensor& take(const std::string& name, const Dimensions& shape);

    std::filesystem::path m_file;
    std::string m_root;
    StoredTensors m_tensors;
    std::set<std::string> m_used;
    std::int64_t m_taken = 0;   ///< Parameters so far in this pass.
    std::int64_t m_counted = 0; ///< How many of those takeParameterCount has reported.
    std::int64_t m_total = 0;
    bool m_isReading = false;
    Progress m_progress;
};

} // namespace vitrine
