// The settings of the page that an exported figure stands on. FigureSettings.inc explains the form.

VITRINE_SETTING(Paper, paper, Paper::Slide,
    .flag = "size", .text = choiceText<Paper>({"16:9", "4:3", "column", "photo", "two-column"}),
    .help = "A slide, a paper's column, the photo's own size or a paper's two columns.",
    .scope = Saved)

/// 0 for the paper's own.
VITRINE_SETTING(int, width, 0,
    .flag = "width", .text = wholeNumberText(64, maximumExportSide),
    .help = "The figure's width in pixels.",
    .scope = Saved)

VITRINE_SETTING(Background, background, Background::Light,
    .flag = "background", .text = choiceText<Background>({"light", "dark", "transparent"}),
    .help = "Behind the figure.",
    .scope = Saved)

/// Empty for the view's own.
VITRINE_SETTING(QString, title, QString(),
    .flag = "title", .text = plainText("TEXT"),
    .help = "Your own title.")

/// Empty for the view's own.
VITRINE_SETTING(QString, caption, QString(),
    .flag = "caption", .text = plainText("TEXT"),
    .help = "Your own caption.")

VITRINE_SETTING(bool, hasTitle, true,
    .flag = "no-title", .text = switchTo(false),
    .help = "Leave out the title.",
    .scope = Saved)

VITRINE_SETTING(bool, hasCaption, true,
    .flag = "no-caption", .text = switchTo(false),
    .help = "Leave out the caption.",
    .scope = Saved)

VITRINE_SETTING(bool, hasColourBar, true,
    .flag = "no-colorbar", .text = switchTo(false),
    .help = "Leave out the colour bar.",
    .scope = Saved)

VITRINE_SETTING(bool, hasPredictions, true,
    .flag = "no-predictions", .text = switchTo(false),
    .help = "Leave out the predictions.",
    .scope = Saved)

VITRINE_SETTING(int, top, 5,
    .flag = "top", .text = wholeNumberText(1, 20),
    .help = "How many predictions, as far as they fit (default: 5).",
    .scope = Saved)

VITRINE_SETTING(bool, bare, false,
    .flag = "bare", .text = switchTo(true),
    .help = "The overlay alone, at the photo's own size.",
    .scope = Saved)

VITRINE_SETTING(LayerSteps, steps, LayerSteps::Off,
    .flag = "layer-by-layer", .text = choiceText<LayerSteps>({"off", "slides", "animation"}),
    .help = "In a .pptx: a slide for each layer, or one animated slide.")

VITRINE_SETTING(bool, ownPhotos, false,
    .flag = "own-photos", .text = switchTo(true),
    .help = "In a .html: carry the model, so that readers can use their own photos (default model: vit-ti16).")
