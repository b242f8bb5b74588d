#pragma once

#include "core/checkpoint/Checkpoint.h"
#include "core/checkpoint/formats/WeightFiles.h"
#include "core/model/Model.h"
#include "tests/fuzz/Fuzzing.h"

#include <QTemporaryDir>

#include <fstream>

namespace vitrine::fuzz {

/// A temporary copy of a model fixture, in which the input takes the place of one file.
class ModelFolder {
public:
    /// `file` counts from tests/fixtures.
    explicit ModelFolder(const std::filesystem::path& file)
        : m_file(std::filesystem::path(m_folder.path().toStdU16String()) / file.filename())
    {
        for (const auto& entry : std::filesystem::directory_iterator(VITRINE_FIXTURES / file.parent_path()))
            if (entry.is_regular_file() && entry.path().filename() != file.filename())
                std::filesystem::copy_file(entry, m_file.parent_path() / entry.path().filename());
    }

    void write(std::string_view bytes) const
    {
        std::filesystem::remove(m_file);
        require(bool(std::ofstream(m_file, std::ios::binary) << bytes << std::flush), "the input can be written");
    }

    /// Whether the file is taken as weights, of any model.
    bool readTensors() const
    {
        return accepts([&] {
            for (const auto& [name, tensor] : readWeightFiles(m_file).tensors) {
                require(std::uintmax_t(tensor.count()) <= 2 * file_size(m_file), "a tensor is no larger than its file");
                std::vector<float> values(tensor.count());
                if (tensor.isFloat())
                    tensor.read(0, tensor.count(), values.data());
            }
        });
    }

    void load() const
    {
        accepts([&] {
            const Model model = loadModel(m_file);
            const ModelShape& shape = model.shape;
            require(std::ssize(model.blocks) == shape.layers, "a model has its layers");
            require(std::ssize(model.readout.labels) == shape.classes, "each class has a label");
            require(model.blocks.back().qkv.outputs() == 3 * shape.heads * shape.headWidth(), "the heads fill qkv");
        });
    }

private:
    QTemporaryDir m_folder;
    std::filesystem::path m_file;
};

} // namespace vitrine::fuzz
