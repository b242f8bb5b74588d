#pragma once

#include "core/analysis/Intervals.h"
#include "gui/engine/models/Run.h"

#include <QRect>

// What a class's score rests on, over many photos. docs/reference/methods.md has the recipe.
namespace vitrine {

struct EvidenceRegion {
    int photo = 0; ///< Among the class's photos.
    QRect box;     ///< In that photo's pixels.
    double relevance = 0;
    std::vector<int> patches;
};

/// The class's mean score before a change, after it, and after a control that changes as much of something else.
struct EvidenceTest {
    double before = 0;
    double after = 0;
    double control = 0;
    Estimate effect; ///< The mean of after less control, photo by photo.
};

/// Regions that look alike to the model.
struct EvidenceGroup {
    std::vector<EvidenceRegion> regions; ///< The most relevant first.
    int photos = 0;
    double share = 0;                   ///< Of the relevance of all the class's photos.
    EvidenceTest blanked;               ///< On the photos that have the regions.
    std::optional<EvidenceTest> pasted; ///< On the other photos, if there are any.

    /// Whether a test moved the score by enough, and by more than chance would.
    bool isReliedOn() const;
    /// One plain sentence of its tests, and one of what they show.
    QString summary() const;
};

struct EvidencePhotos {
    QStringList ofClass;
    QStringList others;
};

/// The strongest groups first. Progress and warnings go to `access`. Every photo must be readable.
std::vector<EvidenceGroup> findEvidence(CacheAccess& access, const LoadedModel& model, const RunSpec& spec,
                                        const EvidencePhotos& photos, int classIndex);

} // namespace vitrine
