#pragma once

#include "gui/engine/models/Run.h"

namespace vitrine {

/// A FigureSpec's open choices, settled for one run. Layers and heads count from 0.
struct Selection {
    int firstLayer = 0;
    int layer = 0;
    std::optional<int> head;
    int token = 0;              ///< The query, on the layer's grid; or meanOfPatches.
    std::optional<Patch> patch; ///< This is set where the query is a patch.
    Patch key;                  ///< The tour's key B.
    bool hidesHighNorm = false;
    std::vector<int> classes; ///< A and B: those chosen, then the likeliest. Fewer only if the model has fewer.
    bool isPool = false;      ///< The pooling head is shown, and `layer` is the last one before it.
    /// A view's own choice of query, as a place on the photo, which suits every layer's grid.
    std::optional<QPointF> place;

    HeadId headId() const { return {layer, head.value_or(0)}; }
};

/// What a command does with a layer, head or query that the model lacks, and what the window does.
enum class OutOfRange { Refuse, Clamp };

/// `defaults` with the choices that `spec` makes.
Selection applyChoices(Selection defaults, const FigureSpec& spec, const Run& run, OutOfRange policy);
/// Throws Error::Code::Usage for a layer, head, query or class that the model lacks. It needs no forward pass.
void checkChoices(const FigureSpec& spec, const PlannedRun& run, int defaultLayer);

/// `spec` as a command would need it for this run: within the model's ranges, and with a place as its row and column
/// unless the grid changes with the layer.
FigureSpec settled(FigureSpec spec, const Run& run, int defaultLayer);

QString methodName(Method method);

/// "the class token", "row 6, column 6"
QString tokenName(const InputGeometry& geometry, int token);
/// All tokens before the patches: "the class token", "the registers", "the extra tokens"
QString prefixName(const PrefixTokens& prefix);
/// The Query that selects this token.
Query queryFor(const InputGeometry& geometry, int token);

} // namespace vitrine
