// The settings that say what to show of a run, each as
//
//     VITRINE_SETTING(type, name, default, the members of a Declaration)
//
// One entry gives the member `name` of FigureSpec, the handle `setting::name`, the flag with its help, the stored form,
// the control and the scope. Lessons and figures store the flags, and leave out what is at its default. So
// neither a flag nor a default may ever change.

/// From 1; or 0, which leaves the choice to the view.
VITRINE_SETTING(int, head, 0,
    .flag = "head", .text = headText(),
    .help = "The head. Without it, attention fuses all heads.",
    .scope = ResetWithModel,
    .control = {Kind::Head, "Head"})

VITRINE_SETTING(Query, query, Query(),
    .flag = "query", .text = queryText(),
    .help = "auto, cls, dist, regN, mean, ROW,COL or @X,Y.",
    .control = {Kind::Token, "Token"})

VITRINE_SETTING(Direction, direction, Direction::LooksAt,
    .flag = "direction", .text = choiceText<Direction>({"looks-at", "attended-by"}),
    .help = "The query's row, or its column.",
    .control = {Kind::Segments, "Show", {"Looks at", "Attended by"}})

VITRINE_SETTING(Fusion, fusion, Fusion::Mean,
    .flag = "fusion", .text = choiceText<Fusion>({"mean", "max", "min"}),
    .help = "How heads are fused.",
    .control = {Kind::Segments, "Fuse heads", {"Mean", "Max", "Min"}})

VITRINE_SETTING(double, discard, 0,
    .flag = "discard", .text = shareOfOneText(),
    .help = "The share of weakest links that rollout drops.",
    .control = {Kind::Percent, "Discard"})

VITRINE_SETTING(Sources, otherPhotos, Sources(),
    .flag = "with-photo", .text = listOf<Sources>(sourceText()),
    .help = "Another photo to average over, or to show with this one. Repeatable.",
    .control = {Kind::Photos, "Over", {"This photo", "All open"}})

VITRINE_SETTING(Query, key, Query(),
    .flag = "key", .text = queryText(),
    .help = "The patch that the tour works through as its second key.",
    .scope = ResetWithModel)

VITRINE_SETTING(double, temperature, 1,
    .flag = "temperature", .text = numberText("T", "a number", 0.1, 10),
    .help = "Divides the logits in the tour's last step (default: 1).")

VITRINE_SETTING(double, apart, 1,
    .flag = "apart", .text = shareOfOneText(),
    .help = "How far the tour's patches have moved into a sequence (default: 1).")

/// Classes A and B are the first two of these and then classIndices.
VITRINE_SETTING(QStringList, classNames, QStringList(),
    .flag = "class", .text = listOf<QStringList>(plainText("LABEL"), 2),
    .help = "The class to explain (default: the likeliest). A figure can compare two.",
    .scope = SharedByPages)

VITRINE_SETTING(std::vector<int>, classIndices, std::vector<int>(),
    .flag = "class-index", .text = listOf<std::vector<int>>(wholeNumberText(0, 10'000'000), 2),
    .help = "The same by its index, counted from 0.",
    .scope = SharedByPages | ResetWithModel)

VITRINE_SETTING(std::vector<Method>, methods, std::vector<Method>(),
    .flag = "method",
    .text = listOf<std::vector<Method>>(choiceText<Method>({"relevance", "gradcam", "rollout", "votes"}), 2),
    .help = "The map to test or to follow. The deletion test can compare two.",
    .control = {Kind::Method, "Method"})

VITRINE_SETTING(QString, mapFile, QString(),
    .flag = "map", .text = plainText("FILE.npy"),
    .help = "A map of your own, to show or to test. {name} stands for the photo's name.",
    .scope = ResetWithModel)

VITRINE_SETTING(std::optional<Distortion>, varied, std::nullopt,
    .flag = "vary", .text = optionalOf(choiceText<Distortion>({"shift", "rotate", "blur", "noise", "adversarial"})),
    .help = "The distortion whose strength a chart follows (default: the one in force, or noise).",
    .scope = SharedByPages)

VITRINE_SETTING(bool, inserts, false,
    .flag = "insert", .text = switchTo(true),
    .help = "Test a map by inserting its patches, not deleting them.",
    .control = {Kind::Segments, "Test", {"Delete", "Insert"}})

/// Tenths of the patches that are deleted or inserted.
VITRINE_SETTING(int, step, 2,
    .flag = "share", .text = tenthsText(),
    .help = "The share of patches deleted or inserted in the pictures (default: 0.2).")

VITRINE_SETTING(bool, sortsByVote, false,
    .flag = "sort-by-vote", .text = switchTo(true),
    .help = "Put a layer's heads in the order of their votes.",
    .control = {Kind::HeadOrder, "Order", {"Number", "Vote"}})

VITRINE_SETTING(bool, rootScale, false,
    .flag = "root-scale", .text = switchTo(true),
    .help = "Colour votes by their square root, which brings out the small ones.",
    .control = {Kind::Segments, "Colours", {"Linear", "Square root"}})

VITRINE_SETTING(bool, mutual, false,
    .flag = "mutual", .text = switchTo(true),
    .help = "Show the strongest mutual matches, not those of one patch.",
    .control = {Kind::Segments, "Show", {"One patch", "Mutual"}})

/// Without one, it is 0.75, or 0 where patches are masked.
VITRINE_SETTING(std::optional<double>, hiddenShare, std::nullopt,
    .flag = "hide-share", .text = optionalOf(shareOfOneText()),
    .help = "The share of patches that the reconstruction hides at random (default: 0.75, or 0 with --mask).")

VITRINE_SETTING(int, hiddenSeed, 1,
    .flag = "hide-seed", .text = wholeNumberText(0, 1'000'000'000),
    .help = "Chooses those patches (default: 1).")

VITRINE_SETTING(Look, look, Look::Auto,
    .flag = "look", .text = choiceText<Look>({"auto", "heat", "spotlight", "raw"}),
    .help = "How a map is painted.",
    .scope = Saved,
    .control = {Kind::Look, "Style", {"Automatic", "Heat", "Spotlight", "Raw"}})

VITRINE_SETTING(double, opacity, 0.6,
    .flag = "opacity", .text = shareOfOneText(),
    .help = "Of the map; 0 gives back the photo (default: 0.6).",
    .scope = Saved | SharedByPages,
    .control = {Kind::Percent, "Opacity"})

VITRINE_SETTING(bool, sharedScale, false,
    .flag = "shared-scale", .text = switchTo(true),
    .help = "One colour scale for all heads, for two maps side by side, or for a grid's maps of one kind.",
    .scope = Saved,
    .control = {Kind::Segments, "Scale", {"Per map", "Shared"}})

VITRINE_SETTING(HighNorm, highNorm, HighNorm::Auto,
    .flag = "scratch", .text = choiceText<HighNorm>({"auto", "show", "hide"}),
    .help = "What to do with high-norm tokens, which draw attention whatever they show.",
    .scope = ResetWithModel | ResetWithView,
    .control = {Kind::HighNorm, "High-norm tokens", {"Show", "Hide"}})

/// 0 for no outline.
VITRINE_SETTING(double, outline, 0,
    .flag = "outline", .text = shareOfOneText(),
    .help = "Outline the fewest patches that hold this share of the map.",
    .control = {Kind::Segments, "Mass outline", {"Off", "60% of the sum"}, {0, 0.6}})

VITRINE_SETTING(ColourMap, colourMap, ColourMap::Inferno,
    .flag = "colormap", .text = choiceText<ColourMap>({"inferno", "magma", "viridis", "cividis", "turbo", "grey"}),
    .help = "The colours of a map.",
    .scope = Saved | SharedByPages,
    .control = {Kind::Menu, "Colour map", {"Inferno", "Magma", "Viridis", "Cividis", "Turbo", "Grey"}})

VITRINE_SETTING(bool, grid, false,
    .flag = "grid", .text = switchTo(true),
    .help = "Draw the patch grid.",
    .scope = Saved)

VITRINE_SETTING(bool, simple, false,
    .flag = "simple", .text = switchTo(true),
    .help = "Fewer numbers and a brighter photo, for the back of a lit room.",
    .scope = ForEveryView,
    .control = {Kind::Segments, "Detail", {"Full", "Simple"}})

VITRINE_SETTING(bool, holdsSnapshot, false,
    .flag = "hold-snapshot", .text = switchTo(true),
    .help = "An animation stays at the --snapshot, and goes through the layers.",
    .scope = ForEveryView | SharedByPages | ResetWithModel)

VITRINE_SETTING(std::vector<GridColumn>, columns, std::vector<GridColumn>(),
    .flag = "column", .text = listOf<std::vector<GridColumn>>(columnText(), maximumColumns),
    .help = "A column of a grid: input or a view, then ,FLAG=VALUE and ,heading=TEXT. Repeatable.",
    .scope = ResetWithModel | ResetWithView)

/// The Scene's own photo comes first, unless it is one of these.
VITRINE_SETTING(Sources, rows, Sources(),
    .flag = "row", .text = listOf<Sources>(sourceText(), maximumRows),
    .help = "Another photo, as a row of the grid. Repeatable.",
    .scope = ResetWithModel | ResetWithView)

#include "gui/scene/FolderSettings.inc"
#include "gui/scene/TextSettings.inc"
