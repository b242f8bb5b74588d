#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// A Scene's view, with a ViewInput for each of its runs. Throws Pending if a run is deferred.
struct ResolvedScene {
    const View* view = nullptr;
    std::vector<ViewInput> inputs; ///< Two for a comparison, or for two classes of a view that is one map.
    QString obstacle;              ///< Shown in place of the view. A command throws it instead.

    ResolvedScene(const Scene& scene, CacheAccess& access, OutOfRange policy);

    Caption caption() const;
    /// The view once for each run: side by side, or one below the other where `area` is tall.
    void draw(Figure& figure, const Theme& colours, const QRectF& area, bool hasColourBar, bool isLive) const;
    double heightFor(double width) const;
    /// One picture of one run, which has classes.
    bool suitsPredictionsColumn() const;
};

/// Returns the height that it took: the subtitle moves under the title where `width` is short.
double drawHeading(Figure& figure, const Theme& colours, QPointF topLeft, double width, const Caption& caption,
                   int size, bool mayWrap);

} // namespace vitrine
