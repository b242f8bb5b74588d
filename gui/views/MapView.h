#pragma once

#include "gui/views/parts/ColourBar.h"

namespace vitrine {

/// A view that is one map over the photo, with its colour bar.
class MapView : public View {
public:
    /// Two of it side by side can share a scale, so it also takes that setting.
    explicit MapView(Info info);

    struct Map {
        PatchMap values;
        Look look = Look::Heat; ///< The map has this look where the FigureSpec leaves it open.
        QString label;          ///< The colour bar has this label.
        QString elsewhere;      ///< Follows the share on the tokens that are not patches.
        /// For a map that has no outliers: Heat then runs from this percentile to the maximum.
        std::optional<double> heatFrom = {};

        ColourScale scale(const FigureSpec& spec) const;
        /// Returns the map's scale, smoothed over time while the picture moves.
        ColourScale scale(const ViewInput& input) const;
    };

    virtual Map map(const ViewInput& input) const = 0;

    bool isOneMap() const final { return true; }
    void draw(const Pane& pane, const QRectF& area) const override;
    /// The map in `rect`, with the numbers of its rows and columns in the margin above and at the left.
    void drawPicture(const Pane& pane, const QRectF& rect, const QRectF& zoomArea, const Map& map,
                     const ColourScale& scale) const;
    static QSizeF numbersMargin(const FigureSpec& spec) { return spec.grid ? QSizeF(28, 22) : QSizeF(0, 0); }
    /// The overlay and nothing else, filling `rect`.
    void drawBare(const Pane& pane, const QRectF& rect) const;
    double heightFor(const ViewInput& input, double width) const override;
    RawValues values(const ViewInput& input) const override;
};

/// The settings that every map takes, with `more`.
SettingList mapSettings(SettingList more);

/// The map over the photo, with the edge of the crop and the query. Returns its read-out, in the window.
std::function<Hover(QPointF)> drawMapPicture(const Pane& pane, const PhotoFrame& frame, const PatchMap& map,
                                             const ColourScale& scale);

/// The colour bar and the shares that the map does not show, under a picture that ends at the top of `area`.
void drawLegendBelow(const Pane& pane, const QRectF& area, const MapView::Map& map, const ColourScale& scale);
double legendHeight(const ViewInput& input, const MapView::Map& map, double width);

/// What the crosses mean, as fully as one line of that width can say.
QString crossesKey(double width);

/// Returns the share of the input's pixels that are within reach.
QString reachText(const PatchMap& reach);

/// "9 high-norm tokens"
QString highNormText(qint64 count);

/// Numbers the rows and columns of `grid`, which fills `rect`, along its top and left. Returns what makes one
/// patch's two numbers stand out.
std::function<void(Figure&, Patch)> drawGridNumbers(const Pane& pane, const QRectF& rect, QPointF corner, Grid grid);

} // namespace vitrine
