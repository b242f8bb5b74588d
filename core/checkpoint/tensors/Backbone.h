#pragma once

#include "core/checkpoint/Findings.h"
#include "core/checkpoint/LoadOptions.h"
#include "core/checkpoint/tensors/Layout.h"

namespace vitrine {

/// A file's tensors, sorted into the Vision Transformer and what was saved around it.
struct Backbone {
    std::filesystem::path file;
    BackbonePlace place;
    StoredTensors tensors; ///< The tensors have their standard names.
    StoredTensors extras;  ///< Heads, decoders, losses ..., by their whole name.
    std::int64_t width = 0;

    int depth() const;
};

/// Finds the backbone under any prefix. Of several it takes the one that the options name, or DINO's teacher, or asks.
Backbone findBackbone(const std::filesystem::path& file, const StoredTensors& stored, const LoadOptions& options,
                      Findings& findings);

/// Whether one of the words between the dots and underscores of `name` is among `words`.
bool hasWord(const std::string& name, std::initializer_list<std::string_view> words);

} // namespace vitrine
