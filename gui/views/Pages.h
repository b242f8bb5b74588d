#pragma once

#include <QString>

#include <vector>

namespace vitrine {

/// Their order means nothing. That of pages() is the order of the tabs.
enum class Page { Overview, Heads, Explain, Experiment, Model, Tour, Folder };

struct PageInfo {
    /// What the side panel holds besides the view's controls; or, for the tour, in their place.
    enum class Panel { Plain, FindHead, FindClass, Experiments, Tour, Folder };

    Page page;
    QString title; ///< Saved settings are kept under it.
    QString controlsHeading;
    Panel panel = Panel::Plain;
    QString hint;                  ///< Takes the place of the playback strip.
    bool hasPredictions = false;   ///< In the side panel, and on an exported sheet.
    bool followsPin = true;        ///< A patch that is pinned on another page is the query here too.
    bool modelChoosesView = false; ///< Without this, the page opens on its first view.
    bool startsWithGrid = false;
    bool fillsCanvas = false; ///< With no heading, no tools and no comparison.
};

const std::vector<PageInfo>& pages();
const PageInfo& pageInfo(Page page);

} // namespace vitrine
