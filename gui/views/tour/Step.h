#pragma once

#include "gui/views/tour/Script.h"
#include "gui/views/tour/WorkedTable.h"

namespace vitrine::tour {

/// One picture of a step, which stands under its equation.
struct Column {
    std::function<void(const Pane&, const QRectF&)> draw;
    bool hasBar = false; ///< It draws a colour bar under its rectangle, where others have a line of text.
    int span = 1;
};

/// What one step shows for one run.
struct Step {
    Script script;
    std::vector<Column> columns;
    WorkedTable table;
    Column lastAlone; ///< Replaces the last column, where the others are left out and it needs their marks.
    Numbers result;   ///< What the step ends with, for the token that it follows.
};

/// A stop on the tour. Its name is that of its view, and of its entry in the script.
struct Stop {
    QString name;
    int number; ///< From 1 to stepCount. A step may have several stops.
    SettingList settings;
    const PlaybackAxis* axis;
    void (*fill)(Step&, const ViewInput&);
    /// As View::Info has it. The tour passes over a stop that does not suit the model.
    std::optional<Error> (*unsuitable)(const LoadedModel&) = nullptr;

    bool suits(const LoadedModel& model) const { return !unsuitable || !unsuitable(model); }
};

inline constexpr int stepCount = 8;
/// The steps before it are about pixels, which only a patch has.
inline constexpr int firstTokenStep = 3;

const std::vector<Stop>& stops();
/// One for each stop.
std::vector<const View*> stopViews();
/// -1 for any other view, such as the architecture, which comes before the steps.
int stopIndex(const QString& view);
/// "Step 5 of 8, part 1 of 3"
QString stopPlace(int index, const LoadedModel& model);

/// May throw Pending.
Step stepFor(const Stop& stop, const ViewInput& input);

/// The columns in a row, over the table; or, where `area` is narrow, as many as fit one below the other.
void drawStep(const Pane& pane, const QRectF& area, const Step& step);
double stepHeight(const ViewInput& input, const Step& step, double width);

// InputSteps.cpp defines these.
void fillPatches(Step& step, const ViewInput& input);
void fillEmbedding(Step& step, const ViewInput& input);
void fillPosition(Step& step, const ViewInput& input);
// AttentionSteps.cpp defines these.
/// The second key, until the user chooses one.
Patch bestNearbyKey(const Run& run, const Selection& at);
void fillScores(Step& step, const ViewInput& input);
void fillValues(Step& step, const ViewInput& input);
void fillJoin(Step& step, const ViewInput& input);
// BlockSteps.cpp defines these.
void fillAttentionNorm(Step& step, const ViewInput& input);
void fillMlpNorm(Step& step, const ViewInput& input);
void fillWiden(Step& step, const ViewInput& input);
void fillNarrow(Step& step, const ViewInput& input);
void fillLayers(Step& step, const ViewInput& input);
// OutputSteps.cpp defines these.
void fillReadOut(Step& step, const ViewInput& input);
void fillClasses(Step& step, const ViewInput& input);

// WordSteps.cpp defines these.
void fillPooling(Step& step, const ViewInput& input);
/// The read-out of a model that pools by attention.
void fillPooledReadOut(Step& step, const ViewInput& input);
void fillText(Step& step, const ViewInput& input);
void fillCosine(Step& step, const ViewInput& input);

} // namespace vitrine::tour
