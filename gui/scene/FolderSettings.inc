// The settings of the Folder page. FigureSettings.inc explains the form.

/// Empty for the sample photos.
VITRINE_SETTING(QString, folder, QString(),
    .flag = "folder", .text = plainText("FOLDER"),
    .help = "The photos of a view of the Folder page, with or without labels (default: the samples).",
    .scope = OfFolder)

VITRINE_SETTING(QString, split, QString(),
    .flag = "split", .text = plainText("NAME"),
    .help = "Which part of a data set that has several, such as train, val or test.",
    .scope = OfFolder)

VITRINE_SETTING(QString, labelColumn, QString(),
    .flag = "label-column", .text = plainText("NAME"),
    .help = "The heading of the labels in a table of photos, or folders.",
    .scope = OfFolder)

VITRINE_SETTING(std::optional<FolderNumbers>, folderNumbers, std::nullopt,
    .flag = "folder-numbers", .text = optionalOf(choiceText<FolderNumbers>(folderNumberNames)),
    .help = "What subfolders that are named by numbers stand for.",
    .scope = OfFolder)

VITRINE_SETTING(PhotoOrder, photoOrder, PhotoOrder::Mistakes,
    .flag = "sort", .text = choiceText<PhotoOrder>({"mistakes", "confidence", "class", "likeness"}),
    .help = "The gallery's order. Likeness is to the figure's own photo.",
    .control = {Kind::Menu, "First", {"Mistakes", "Least sure", "By class", "Most like this photo"}})

VITRINE_SETTING(PhotoFilter, photoFilter, PhotoFilter::All,
    .flag = "only", .text = choiceText<PhotoFilter>({"all", "mistakes", "unsure"}),
    .help = "The photos that the gallery shows. An unsure answer scores below 60%.",
    .scope = OfFolder,
    .control = {Kind::Segments, "Show", {"All", "Wrong", "Unsure"}})

VITRINE_SETTING(QString, labelled, QString(),
    .flag = "labelled", .text = plainText("LABEL"),
    .help = "Only the photos that have this label.",
    .scope = OfFolder)

VITRINE_SETTING(QString, predicted, QString(),
    .flag = "predicted", .text = plainText("LABEL"),
    .help = "Only the photos that get this answer.",
    .scope = OfFolder | ResetWithModel)

/// From 1.
VITRINE_SETTING(int, firstShown, 1,
    .flag = "first", .text = wholeNumberText(1, maximumFolderPhotos),
    .help = "The photo or row at which a list that does not fit starts.",
    .scope = OfFolder | ResetWithView)

VITRINE_SETTING(int, sample, 100,
    .flag = "sample", .text = wholeNumberText(1, 500),
    .help = "The most photos to find evidence in, or to test maps on, up to 500 (default: 100).",
    .control = {Kind::Segments, "Photos", {"30", "100", "300"}, {30, 100, 300}})

/// From 1; or 0 for none.
VITRINE_SETTING(int, unit, 0,
    .flag = "unit", .text = wholeNumberText(1, 1'000'000),
    .help = "A unit of the layer's MLP to show before those that fire most.",
    .scope = ResetWithModel | ResetWithView)
