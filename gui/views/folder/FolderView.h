#pragma once

#include "core/analysis/Intervals.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Pass.h"
#include "gui/views/View.h"
#include "gui/views/folder/Gallery.h"

namespace vitrine {

/// A view of the Folder page. Its run is that of the open photo, which gives it the model.
class FolderView : public View {
public:
    /// It also takes the settings that say which folder.
    explicit FolderView(Info info);

    double heightFor(const ViewInput& /*input*/, double /*width*/) const override { return 640; }
};

/// With the experiments of the view's own run. May throw Pending.
inline FolderRun folderRunOf(const ViewInput& input)
{
    return planFolderRun(input.access, input.spec, input.run->spec);
}

/// Returns, for example: in “clothing / test”
Phrases folderPhrases(const Folder& folder);

/// While the pass is under way, says so in a line at the bottom of `area`, with the time left. Returns the rest of
/// `area`.
QRectF drawProgress(const Surface& surface, const QRectF& area, const Pass::Status& status);

/// Parts `area` into a main part and one `width` wide at its right; or, where it is narrow, `height` high above it.
std::pair<QRectF, QRectF> partArea(const QRectF& area, double width, double height);

/// Shows a photo of the folder by itself, with the maps of those classes where the model has any.
std::function<void(Scene&)> photoOpener(const FolderRun& run, const QString& photo, std::vector<int> classes);

/// A caution for an accuracy, where the model was taught or trained here and the photos are no test split; or nothing.
QString learntFromCaution(const FolderRun& run);

/// "94.7%"
QString accuracyText(double share);
/// "95% interval 89.8% to 97.3%"
QString intervalText(const Estimate& estimate);

/// Adds a row to a table whose headings are set.
void addRow(RawValues& table, const QStringList& texts, const std::vector<float>& numbers);
/// A table without rows, whose last `numbers` columns are numbers.
RawValues emptyTable(const QStringList& headings, int numbers);

} // namespace vitrine
