// The settings of a text slide. FigureSettings.inc explains the form.

VITRINE_SETTING(QStringList, lines, QStringList(),
    .flag = "line", .text = listOf<QStringList>(plainText("TEXT"), 12),
    .help = "A line of a text slide; a bullet if it starts with “- ”. Repeatable.",
    .scope = ResetWithView)

VITRINE_SETTING(QString, equation, QString(),
    .flag = "equation", .text = plainText("LATEX"),
    .help = "A text slide's equation.",
    .scope = ResetWithView)

VITRINE_SETTING(bool, hasPicture, false,
    .flag = "picture", .text = switchTo(true),
    .help = "Show the photo on a text slide.",
    .scope = ResetWithView)

VITRINE_SETTING(Source, keptFigure, Source(),
    .flag = "kept-figure", .text = sourceText(),
    .help = "A finished figure that a text slide shows in place of the photo.",
    .scope = ResetWithView)
