#pragma once

namespace vitrine {

/// A Size counts pixels.
struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// A place on the patch grid, counted from 0.
struct Patch {
    int row = 0;
    int column = 0;

    bool operator==(const Patch&) const = default;
};

/// The patches of one input, which are indexed row by row.
struct Grid {
    int rows = 0;
    int columns = 0;

    int count() const { return rows * columns; }
    int index(Patch patch) const { return patch.row * columns + patch.column; }
    Patch patch(int index) const { return {index / columns, index % columns}; }
    bool contains(Patch patch) const
    {
        return patch.row >= 0 && patch.row < rows && patch.column >= 0 && patch.column < columns;
    }
    bool operator==(const Grid&) const = default;
};

/// The tokens that come before the patches, in this order.
struct PrefixTokens {
    bool classToken = true;
    bool distillation = false;
    int registers = 0;
    bool poolingQuery = false; ///< No token, and not counted: a learned query reads the last block's output.

    int count() const { return int(classToken) + int(distillation) + registers; }
};

/// One head of one layer, both counted from 0.
struct HeadId {
    int layer = 0;
    int head = 0;

    bool operator==(const HeadId&) const = default;
};

} // namespace vitrine
