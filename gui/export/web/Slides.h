#pragma once

#include "gui/engine/lessons/Lesson.h"
#include "gui/export/web/Attachments.h"
#include "gui/views/layout/ResolvedScene.h"

#include <QJsonObject>

// The two kinds of slide, as gui/browser/page.d.ts describes them.
namespace vitrine {

/// Whether it is one run's attention or rollout, which the viewer can compute.
bool isLiveOnPage(const Scene& scene, CacheAccess& access);

/// The choices and the words of a live slide. storeRun() gives its numbers.
QJsonObject storeLiveSlide(const Scene& scene, const ResolvedScene& resolved);

/// The figure at each stop of its axis: wide and narrow, light and dark.
QJsonObject storeStillSlide(const Scene& scene, const ResolvedScene& resolved, CacheAccess& access,
                            Attachments& attachments);

/// A still slide of what the audience sees while that part is hidden.
QJsonObject storeQuestion(const Scene& scene, const ResolvedScene& resolved, HiddenPart hidden,
                          Attachments& attachments);

/// Returns a Scene as a hand-in names it, with its files: `HandInScene` in gui/browser/page.d.ts.
QJsonObject storeHandInScene(const Scene& scene, CacheAccess& access, Attachments& attachments);

/// The two sentences under a figure, or what the sheet has in their place.
inline QJsonObject storeSentences(const Caption& caption, const Sheet& sheet)
{
    const bool isOwn = sheet.hasCaption && sheet.caption.isEmpty();
    return {{"shows", isOwn              ? caption.shows
                      : sheet.hasCaption ? sheet.caption
                                         : QString()},
            {"caveat", isOwn ? caption.caveat : QString()}};
}

} // namespace vitrine
