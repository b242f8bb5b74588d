#pragma once

#include "core/analysis/ColourMap.h"
#include "core/analysis/Distortion.h"
#include "core/analysis/Fusion.h"
#include "core/checkpoint/LoadOptions.h"
#include "core/image/Recipe.h"
#include "core/model/Experiments.h"
#include "core/model/Scoring.h"
#include "gui/scene/PhotoOptions.h"
#include "gui/scene/Source.h"

#include <QPointF>
#include <QStringList>

#include <QRectF>
#include <map>
#include <optional>
#include <vector>

namespace vitrine {

struct InputSize {
    Size size;              ///< 0 x 0 for the model's own.
    bool keepShape = false; ///< As many patches as `size` has, in the photo's proportions.

    bool operator==(const InputSize&) const = default;
};

struct Query {
    enum class Kind { Auto, ClassToken, Distillation, Register, Mean, Patch, Place };

    Kind kind = Kind::Auto;
    int registerIndex = 0;
    Patch patch;
    QPointF place; ///< Shares of the photo's width and height, which mean the same to every model.

    static Query at(QPointF place) { return {.kind = Kind::Place, .place = place}; }
    bool isPinned() const { return kind == Kind::Patch || kind == Kind::Place; }
    bool operator==(const Query&) const = default;
};

enum class Look { Auto, Heat, Spotlight, Raw };
enum class HighNorm { Auto, Show, Hide };
enum class Method { Relevance, GradCam, Rollout, Votes };
enum class PhotoOrder { Mistakes, Confidence, Class, Likeness };
enum class PhotoFilter { All, Mistakes, Unsure };
/// What subfolders mean that are named by numbers and by no class.
enum class FolderNumbers {
    Index,
    FromOne,
    Sorted, ///< Their places when sorted as text, as torchvision's ImageFolder counts: 0, 1, 10, 11, 2 ...
    Names
};
enum class Paper { Slide, Classic, Column, Photo, TwoColumn };
enum class Background { Light, Dark, Transparent };
enum class LayerSteps { Off, Slides, Animation };

inline const QStringList folderNumberNames{"index", "from-one", "sorted", "names"};
/// This limit is for work that holds something of every photo in memory.
inline constexpr int maximumFolderPhotos = 250'000;
/// What a distortion is called, and the strength at which its slider and its chart end.
struct DistortionInfo {
    QString flag;
    QString label;
    QString unit; ///< Follows a number.
    double strongest;
    QString help;

    QString strengthText(double strength) const { return QString::number(strength, 'g', 3).replace('-', u'−') + unit; }
};
const DistortionInfo& infoOf(Distortion kind);

inline constexpr int maximumColumns = 8;
inline constexpr int maximumRows = 12;
inline constexpr int lastSnapshot = 1'000'000'000; ///< The finished model, whatever its step.

/// One column of a grid.
struct GridColumn {
    static constexpr auto input = "input";

    QString view;                        ///< `input`, or a view that is one map.
    std::map<QString, QString> settings; ///< Its own, as text by flag. The others are the Scene's.
    QString heading;                     ///< Empty for one that names what it shows.

    bool isInput() const { return view == input; }
    bool operator==(const GridColumn&) const = default;
};

// In the structs below, each declaration of a setting becomes a member. A stored Scene leaves out every setting that is
// at its default, so each default is part of the stored format, and may never change.
#define VITRINE_SETTING(type, name, initial, ...) type name = initial; // NOLINT(bugprone-macro-parentheses)

/// All that decides one run of a model.
struct RunSpec {
    Source photo;
#include "gui/scene/RunSettings.inc"

    Experiments experiments;
    Distortions distortions;
    Source joinedPhoto; ///< Stands at the photo's right, in one input; or empty.

    Source pastedPhoto;              ///< A region of it is pasted on the photo; or it is empty.
    QRectF pastedRegion{0, 0, 1, 1}; ///< In shares of that photo's width and height.

    bool changesPhoto() const
    {
        return !joinedPhoto.isEmpty() || !pastedPhoto.isEmpty();
    }
    bool isExperiment() const
    {
        return experiments != Experiments() || distortions.any() || changesPhoto();
    }
    /// The region is rounded as its setting stores it.
    void setPaste(const Source& source, const QRectF& region);
    /// Takes all experiments from `other`.
    void setExperiments(const RunSpec& other);
    RunSpec withoutExperiments() const;
    PhotoOptions photoOptions() const
    {
        return {levels, bands, photo.frame};
    }
    /// For a photo of a data set or a batch.
    PhotoOptions optionsForMany() const
    {
        return {levels, bands, photo.frame, true};
    }
    /// Whether a patch, layer or head is sure to mean the same in both.
    bool hasGridOf(const RunSpec& other) const;
    bool operator==(const RunSpec&) const = default;
};

/// What to show of a run. Layers and heads count from 1 here, and 0 leaves the choice to the view.
struct FigureSpec {
    static constexpr int lastLayer = -1;
    static constexpr int poolLayer = -2; ///< The pooling head, which follows the last layer.

    static constexpr auto textSlide = "text"; ///< As a `view`, this makes the Scene a text slide.

    QString view; ///< Empty for a grid, and for the view that suits the model.
    int firstLayer = 0;
    int layer = 0;
#include "gui/scene/FigureSettings.inc"

    int classCount() const
    {
        return int(classNames.size() + classIndices.size());
    }
    bool isGrid() const
    {
        return view.isEmpty() && !columns.empty();
    }
    bool operator==(const FigureSpec&) const = default;
};

/// The distortion that a chart follows and the slider changes: the chosen one, else the first in force, else noise.
Distortion variedDistortion(const FigureSpec& figure, const RunSpec& run);

/// The page that an exported figure stands on.
struct Sheet {
#include "gui/scene/SheetSettings.inc"

    bool operator==(const Sheet&) const = default;
};

#undef VITRINE_SETTING

enum class SceneKind {
    View,  ///< One view of one run.
    Cells, ///< A comparison or a grid, each of whose cells is a view of a run.
    Text   ///< Lines, an equation and a picture, which need no model.
};

/// One figure, completely. The command line, the window's state and an export's metadata are all Scenes.
struct Scene {
    RunSpec run;
    Source comparePhoto; ///< With either of these, a second run stands beside the first.
    QString compareModel;
    QStringList compareSettings; ///< What the second model's files do not say, each as FLAG=VALUE.
    FigureSpec figure;
    Sheet sheet;

    SceneKind kind() const;
    bool compares() const { return !comparePhoto.isEmpty() || !compareModel.isEmpty(); }
    /// One; two for a comparison; or those of a grid's cells, each once.
    std::vector<RunSpec> runs() const;
    /// Returns the runs that drawing it takes, which for a text slide is none.
    std::vector<RunSpec> neededRuns() const { return kind() == SceneKind::Text ? std::vector<RunSpec>() : runs(); }
    /// A grid's photos, from the top.
    Sources rowPhotos() const;
    /// What a grid shows of that photo in that column, as a Scene of its own.
    Scene cell(const Source& photo, const GridColumn& column) const;
    /// Gives a setting to each of its runs that has this model. Throws Error::Code::Usage for a value that is not
    /// valid.
    void setForModel(const QString& model, const QString& flag, const QString& text);
    /// Every model that it names, its own first.
    std::vector<QString*> models();
    /// Every photo that it names, its own first.
    std::vector<Source*> photos();
    /// Its files of labels, of taught classes and of the user's own maps.
    std::vector<QString*> dataFiles();
    /// The names of its photos, and then its dataFiles().
    std::vector<QString*> files();
    QStringList fileNames() const;
    bool operator==(const Scene&) const = default;
};

/// Returns the Scene with the default model, and with nothing that describes another.
Scene withoutModel(Scene scene);

} // namespace vitrine
