// The settings that decide a run. FigureSettings.inc explains the form.

VITRINE_SETTING(QString, model, QStringLiteral("vit-b16"),
    .flag = "model", .text = plainText("MODEL"),
    .help = "A folder or weight file, a catalog name or a hub id (default: vit-b16).",
    .scope = Saved)

VITRINE_SETTING(InputSize, inputSize, InputSize(),
    .flag = "input-size", .text = inputSizeText(),
    .help = "N or WxH, a multiple of the patch. photo or photo:N keeps the photo's shape.",
    .scope = Saved)

VITRINE_SETTING(QString, labels, QString(),
    .flag = "labels", .text = plainText("FILE"),
    .help = "Your own class names, one a line.",
    .scope = Saved | ResetWithModel)

VITRINE_SETTING(QString, classes, QString(),
    .flag = "classes", .text = plainText("FILE"),
    .help = "Classes that “vitrine teach” wrote, in place of the model's own.",
    .scope = Saved | ResetWithModel)
