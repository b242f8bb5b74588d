#pragma once

#include "gui/views/Selection.h"

namespace vitrine {

class View;

/// What a view moves along: the cells of the strip, the Left and Right keys, playback and exported animations.
/// Its stops count from 0.
class PlaybackAxis {
public:
    /// An exported animation.
    struct Frames {
        int count;
        int milliseconds;
        std::function<void(Scene&, int frame)> set;
        bool shareResults = false; ///< They all need the same slow results, which are then kept throughout.
    };

    virtual ~PlaybackAxis() = default;

    virtual QString name(const Scene& scene) const = 0;
    virtual QStringList stops(const Run& run) const = 0;
    /// The one that `scene` names, or else the one that the view chose in `at`.
    virtual int stopOf(const Scene& scene, const Selection& at, const Run& run) const = 0;
    virtual void goTo(Scene& scene, const Run& run, int stop) const = 0;
    /// Where the figure sums up a range that ends at its stop: the start of that range.
    virtual std::optional<int> rangeStart(const Selection& /*at*/) const { return std::nullopt; }

    /// It plays by itself when the view opens, and rests at its end. Otherwise playback loops.
    virtual bool playsOnce() const { return false; }
    /// For one that plays once: back to its start.
    virtual void rewind(Scene& /*scene*/) const {}
    virtual int tickMilliseconds() const { return 700; }
    /// One tick of playback. Returns false at the end.
    virtual bool advance(Scene& scene, const Selection& at, const Run& run) const;
    virtual Frames frames(const Selection& at, const Run& run) const = 0;

    /// By that many stops, as far as there are any.
    void step(Scene& scene, const Selection& at, const Run& run, int count) const;
};

/// What the scene moves along in that view; or null.
const PlaybackAxis* axisOf(const Scene& scene, const View& view);

/// One layer at a time.
const PlaybackAxis* layerAxis();
/// This axis goes through the layers, and then the pooling head of a model that has one.
const PlaybackAxis* layerAndPoolAxis();
/// The last of a range of layers.
const PlaybackAxis* layerRangeAxis();
/// The share of the patches that are deleted or inserted.
const PlaybackAxis* patchShareAxis();
/// How far the patches have moved from the photo into a sequence.
const PlaybackAxis* separationAxis();
/// The snapshots of a model that was trained here.
const PlaybackAxis* trainingAxis();
/// Whether the scene asks for that axis in place of its view's own.
bool movesThroughTraining(const Scene& scene);

} // namespace vitrine
