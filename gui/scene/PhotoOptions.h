#pragma once

#include <optional>
#include <vector>

namespace vitrine {

/// Which stored values of a deep picture are black and white.
struct LevelChoice {
    enum class Kind {
        Given,
        Own,     ///< Each picture's lowest and highest.
        AsBefore ///< What version 1 of a stored Scene relied on: each picture is guessed at by itself.
    };

    Kind kind = Kind::Given;
    double black = 0;
    double white = 0;

    bool operator==(const LevelChoice&) const = default;
};

/// What the user knows and a picture's file may not say.
struct PhotoOptions {
    std::optional<LevelChoice> levels;
    std::vector<int> bands; ///< The one that is grey, or those that are red, green and blue, from 1.
    int frame = 0; ///< It counts from 1 in a video, a DICOM file or a TIFF stack, and is 0 where none was chosen.
    bool isOneOfMany = false; ///< Its result is set against those of other pictures, so they all need one scale.

    bool guessesAsBefore() const { return levels && levels->kind == LevelChoice::Kind::AsBefore; }
};

/// For showing a picture whose questions are still open. No model may be given the result.
inline PhotoOptions forPreview(PhotoOptions options)
{
    options.levels = {LevelChoice::Kind::AsBefore};
    return options;
}

} // namespace vitrine
