#pragma once

#include "core/image/Recipe.h"
#include "core/kernels/Activation.h"
#include "core/model/Scoring.h"

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace vitrine {

/// What a classifier reads of the last layer's tokens.
enum class HeadInput {
    ClassToken,
    Mean,      ///< The head reads the mean of the patches.
    Pooler,    ///< What the backbone itself returns, such as transformers' pooler_output.
    AllTokens, ///< The mean of every token, the class token included.
    Max,
    MeanAndMax,
    ClassAndMean, ///< Side by side.
};

// The names of the answers, in the order of their enumerations.
inline constexpr std::array headInputNames{"cls", "mean", "pooler", "all-tokens", "max", "avgmax", "cls+mean"};
inline constexpr std::array adapterUseNames{"merged", "apply"};

/// Whether the weights that lie beside a LoRA adapter hold it already.
enum class AdapterUse { Merged, Apply };

/// What the user knows and the files may not say. One that is needed and missing is among the questions of an Error.
/// One that is given overrides the files.
struct LoadOptions {
    int attentionHeads = 0; ///< 0 for the config's. One that does not fit the weights throws Error::Code::Usage.
    std::optional<Normalisation> normalisation;
    std::optional<Scoring> scoring;
    /// The folder of the hub model that a LoRA adapter builds on, or it throws. `revision` is "main" unless stated.
    std::function<std::filesystem::path(const std::string& name, const std::string& revision)> findBaseModel;
    std::optional<double> crop; ///< The central share of the resized photo that is kept, as timm's crop_pct.
    std::string weights;        ///< The key of one of a file's several models.
    std::optional<HeadInput> headInput;
    std::optional<Activation> activation;
    std::optional<AdapterUse> adapter;
    std::optional<Size> trainedSize; ///< It is used only where the table of positions makes no square grid.
    /// Nothing is asked, and the guesses that version 1 of a stored Scene relied on are made, with a warning.
    bool guessesAsBefore = false;
};

} // namespace vitrine
