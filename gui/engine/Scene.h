#pragma once

#include "core/analysis/ColourMap.h"
#include "core/analysis/Fusion.h"
#include "core/model/Experiments.h"

#include <QPointF>
#include <QStringList>

#include <vector>

namespace vitrine {

struct InputSize {
    Size size;              ///< 0 x 0 for the model's own.
    bool keepShape = false; ///< As many patches as `size` has, in the photo's proportions.

    bool operator==(const InputSize&) const = default;
};

/// All that decides one run of a model.
struct RunSpec {
    QString photo; ///< A path, or "sample:NAME".
    QString model = QStringLiteral("vit-b16");
    InputSize inputSize;
    QString labels;  ///< A file of class names, or empty.
    QString classes; ///< A file of taught classes, which replace the model's own; or empty.

    Experiments experiments;
    QString joinedPhoto; ///< Stands at the photo's right, in one input; or empty.

    bool isExperiment() const { return experiments != Experiments() || !joinedPhoto.isEmpty(); }
    /// Whether a patch, layer or head is sure to mean the same in both.
    bool hasGridOf(const RunSpec& other) const;
    bool operator==(const RunSpec&) const = default;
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
enum class Scratch { Auto, Show, Hide };
enum class Method { Relevance, GradCam, Rollout };

/// What to show of a run. Layers and heads count from 1 here, and 0 leaves the choice to the view.
struct FigureSpec {
    static constexpr int lastLayer = -1;

    QString view; ///< Empty for the one that suits the model.
    int firstLayer = 0;
    int layer = 0;
    int head = 0;
    Fusion fusion = Fusion::Mean;
    double discard = 0;
    Query query;
    Direction direction = Direction::LooksAt;
    QStringList otherPhotos; ///< A statistic is then the mean over these and the run's own.

    Query key; ///< The key that the tour works through as B.
    double temperature = 1;
    double apart = 1; ///< How far the patches have moved from the photo into a sequence.

    QStringList classNames; ///< Classes A and B are the first two of these and then classIndices.
    std::vector<int> classIndices;
    std::vector<Method> methods;
    bool inserts = false;
    int step = 2; ///< Tenths of the patches that are deleted or inserted.

    Look look = Look::Auto;
    Scratch scratch = Scratch::Auto;
    ColourMap colourMap = ColourMap::Inferno;
    double opacity = 0.6;
    bool grid = false;
    bool sharedScale = false;
    double outline = 0; ///< The share of the map's sum to outline; 0 for no outline.

    int classCount() const { return int(classNames.size() + classIndices.size()); }
    bool operator==(const FigureSpec&) const = default;
};

enum class Paper { Slide, Classic, Column, Photo };
enum class Background { Light, Dark, Transparent };

/// The page that an exported figure stands on.
struct Sheet {
    Paper paper = Paper::Slide;
    int width = 0; ///< In pixels; 0 for the paper's own.
    Background background = Background::Light;
    QString title;   ///< Empty for the view's own.
    QString caption; ///< Likewise.
    bool hasTitle = true;
    bool hasCaption = true;
    bool hasColourBar = true;
    bool hasPredictions = true;
    int top = 5;
    bool bare = false;

    bool operator==(const Sheet&) const = default;
};

/// One figure, completely. The command line, the window's state and an export's metadata are all Scenes.
struct Scene {
    RunSpec run;
    QString comparePhoto; ///< With either of these, a second run stands beside the first.
    QString compareModel;
    FigureSpec figure;
    Sheet sheet;

    bool compares() const { return !comparePhoto.isEmpty() || !compareModel.isEmpty(); }
    std::vector<RunSpec> runs() const;
    /// Every photo that it names, its own first; and those with its files of labels and classes.
    std::vector<QString*> photos();
    std::vector<QString*> files();
    QStringList fileNames() const;
    bool operator==(const Scene&) const = default;
};

} // namespace vitrine
