#pragma once

#include "gui/engine/folder/Folder.h"
#include "gui/views/View.h"

namespace vitrine {

/// A Scene's view, with a ViewInput for each of its runs. Throws Pending if a run is deferred.
struct ResolvedScene {
    SceneKind kind;
    const View* view = nullptr;
    std::vector<ViewInput> inputs;        ///< Two for a comparison, or for two classes of a view that is one map.
    QString whyUnavailable;               ///< Shown in place of the view. A command throws it instead.
    std::shared_ptr<const Folder> folder; ///< Null except on the Folder page.

    ResolvedScene(const Scene& scene, CacheAccess& access, OutOfRange policy);

    /// A comparison's caption says only what holds for both sides.
    Caption caption() const;
    /// The view, once for each input.
    void draw(Figure& figure, const Theme& colours, const QRectF& area, bool hasColourBar, bool isLive,
              bool hasPredictions = true) const;
    /// On paper whose height follows its content.
    double heightFor(double width, bool hasColourBar, bool hasPredictions) const;
    bool isGrid() const;
    /// One picture of one run, which has classes.
    bool suitsPredictionsColumn() const;

private:
    void resolveText(const Scene& scene, CacheAccess& access, OutOfRange policy);
    void resolveGrid(const Scene& scene, CacheAccess& access, OutOfRange policy);
    void resolveSides(const Scene& scene, CacheAccess& access, OutOfRange policy);
    void resolveFolder(Scene scene, CacheAccess& access, OutOfRange policy);
};

/// Returns the height that it took: the subtitle moves under the title where `width` is short.
double drawHeading(Figure& figure, const Theme& colours, QPointF topLeft, double width, const Caption& caption,
                   int size);
/// Returns the width of the title and the subtitle on one line.
double headingWidth(const Caption& caption, int size);

} // namespace vitrine
