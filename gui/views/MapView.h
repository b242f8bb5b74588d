#pragma once

#include "gui/figures/drawing/ColourBar.h"

namespace vitrine {

/// A view that is one map over the photo, with its colour bar.
class MapView : public View {
public:
    using View::View;

    struct Map {
        PatchMap values;
        Look look = Look::Heat; ///< Where the FigureSpec leaves it open.
        QString label;          ///< Of the colour bar.
        QString elsewhere;      ///< Follows the share on the tokens that are not patches.
    };

    virtual Map map(const ViewInput& input) const = 0;

    bool isOneMap() const final { return true; }
    void draw(const Pane& pane, const QRectF& area) const override;
    /// The overlay and nothing else, filling `rect`.
    void drawBare(const Pane& pane, const QRectF& rect) const;
    double heightFor(const ViewInput& input, double width) const override;
    RawValues values(const ViewInput& input) const override;
};

/// The settings that every map takes, with `more`.
SettingList mapSettings(SettingList more);

/// "on 9 hidden scratch patches (×)"; empty if none is hidden.
QString hiddenScratchText(const PatchMap& map);

/// Numbers the rows and columns of `grid`, which fills `rect`, along its top and left. Returns what makes one
/// patch's two numbers stand out.
std::function<void(Figure&, Patch)> drawGridNumbers(const Pane& pane, const QRectF& rect, QPointF corner, Grid grid);

} // namespace vitrine
