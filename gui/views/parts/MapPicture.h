#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// A Surface on which a model's input is drawn, in the looks of `spec`. Every view's Pane is one.
struct PhotoPane : Surface {
    CacheAccess& access;
    InputPicture picture;
    const FigureSpec& spec;

    PhotoPane(const Surface& surface, CacheAccess& access, InputPicture picture, const FigureSpec& spec)
        : Surface(surface), access(access), picture(std::move(picture)), spec(spec)
    {
    }
    PhotoPane(const Pane& pane) : PhotoPane(pane, pane.input.access, pane.input.run->picture(), pane.input.spec) {}
};

/// How values become colours.
struct ColourScale {
    float low = 0;
    float high = 1;
    bool clipsLow = false; ///< Some values lie below `low`.
    bool clipsHigh = false;
    bool isSmooth = false;
    bool isSpotlight = false; ///< Darkens the photo where it would otherwise colour it.
    ColourMap colours = ColourMap::Inferno;
    std::vector<QRgb> categories; ///< If there are any, a value is an index of these, or negative for no colour.
    bool isLog = false;

    float position(float value) const;
};

/// Look::Auto gives sharp blocks from 0 to the map's maximum. A signed map's scale is diverging and centred on 0.
ColourScale colourScale(const PatchMap& map, Look look, ColourMap colours);
/// In the spec's look, or `otherwise` where it leaves that open.
ColourScale colourScale(const PatchMap& map, const FigureSpec& spec, Look otherwise);

/// One that spans both.
ColourScale sharedScale(ColourScale a, const ColourScale& b);

/// The photo alone, in colour.
void drawPhoto(Figure& figure, CacheAccess& access, const Photo& photo, const QRectF& rect);

/// The run's photo in colour, under those experiments and without the places in `missing`.
void drawInput(const PhotoPane& pane, const PhotoFrame& frame, const Experiments& experiments,
               const PatchSet& missing = {});

/// `weights` are [3, side, side]. Mid-grey is zero, and the largest reaches black or white.
QImage filterImage(const std::vector<float>& weights, int side);

void sayIfAllZero(const Surface& pane, const QRectF& rect, const PatchMap& map);

/// The photo under the map, with the grid, outline and high-norm crosses that the FigureSpec asks for.
void drawMap(const PhotoPane& pane, const PhotoFrame& photo, const PatchMap& map, const ColourScale& scale,
             double radius);

} // namespace vitrine
