#pragma once

#include "core/model/Hooks.h"
#include "core/model/Model.h"

#include <vector>

namespace vitrine {

/// Called in order at each point.
using HookList = std::vector<Hooks*>;

/// Equation 1: pixels -> z_0 [T, D].
Matrix embed(const Model& model, ModelInput input, const HookList& hooks = {}, const Progress& progress = {});

/// Shows a value to each hook in turn.
template <typename Point, typename... Arguments>
void show(const HookList& hooks, Point point, Arguments&&... arguments)
{
    for (Hooks* hook : hooks)
        (hook->*point)(arguments...);
}

/// What the rows of tokens are, beyond their values.
struct Sequences {
    int count = 1;       ///< The sequences are T long, one below the other. Hooks see them so too: [count · T, ...].
    bool causal = false; ///< A token attends only to itself and those before it, as in CLIP's text encoder.
    std::optional<Grid> grid; ///< Where the patches lie, which rotary positions and stages need.
    /// Only each sequence's first token is wanted, so the last block computes no other. From its attention to its MLP,
    /// hooks then see one row a sequence.
    bool firstTokenOnly = false;
};

/// Equations 2 and 3, for layers first ... end - 1: tokens [count · T, D] -> tokens [count · T, D]. Each sequence gets
/// what it would alone, to rounding.
Matrix encode(const Model& model, const ConstMatrixRef& tokens, const Sequences& sequences, int first, int end,
              const HookList& hooks = {}, const Progress& progress = {});

struct Output {
    Vector features; ///< y
    Vector logits;   ///< [C]; empty in a model without classes
};

/// Equation 4 and the head: z_L [T, D] -> logits.
Output readOut(const Model& model, const ConstMatrixRef& tokens);

/// The whole model.
Output forward(const Model& model, ModelInput input, const HookList& hooks = {}, const Progress& progress = {});

/// Does what forward() does in less time, for hooks that need not see the last block whole: see
/// Sequences::firstTokenOnly.
Output predict(const Model& model, ModelInput input, const HookList& hooks = {}, const Progress& progress = {});

} // namespace vitrine
