// The settings that decide a run. FigureSettings.inc explains the form.

VITRINE_SETTING(QString, model, QStringLiteral("vit-b16"),
    .flag = "model", .text = plainText("MODEL"),
    .help = "A folder or weight file, a catalog name or a hub id (default: vit-b16).",
    .scope = Saved)

/// The steps of training after which the weights are taken, or lastSnapshot.
VITRINE_SETTING(std::optional<int>, snapshot, std::nullopt,
    .flag = "snapshot", .text = snapshotText(),
    .help = "A step of the model's training, or last. An animation then goes through training.",
    .scope = ResetWithModel)

VITRINE_SETTING(InputSize, inputSize, InputSize(),
    .flag = "input-size", .text = inputSizeText(),
    .help = "N or WxH, a multiple of the patch. photo or photo:N keeps the photo's shape.",
    .scope = Saved | KeptWithModel)

VITRINE_SETTING(QString, labels, QString(),
    .flag = "labels", .text = plainText("FILE"),
    .help = "Your own class names, one a line. For CLIP and SigLIP, any number of words.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(QString, classes, QString(),
    .flag = "classes", .text = plainText("FILE"),
    .help = "Classes that “vitrine teach” wrote, in place of the model's own.",
    .scope = Saved | ResetWithModel)

/// 0 for the checkpoint's own.
VITRINE_SETTING(int, attentionHeads, 0,
    .flag = "attention-heads", .text = wholeNumberText(1, 4096),
    .help = "The heads in a layer, for weights that do not say.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<Normalisation>, normalisation, std::nullopt,
    .flag = "normalize", .text = normalisationText(),
    .help = "imagenet, half, clip, none or R,G,B/R,G,B: the mean and deviation, in place of the model's.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<Scoring>, scoring, std::nullopt,
    .flag = "scores", .text = optionalOf(choiceText<Scoring>({"softmax", "sigmoid", "raw"})),
    .help = "How logits become scores, in place of the model's own way.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<double>, crop, std::nullopt,
    .flag = "crop", .text = optionalOf(numberText("SHARE", "a share", 0.1, 1.5)),
    .help = "Resize, then keep this central share, as timm's crop_pct does. Bare weights otherwise get the whole photo.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(QString, weights, QString(),
    .flag = "weights", .text = plainText("KEY"),
    .help = "Which of a file's several models, such as model, model_ema or student.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<HeadInput>, headInput, std::nullopt,
    .flag = "head-input", .text = optionalOf(choiceText<HeadInput>({headInputNames.begin(), headInputNames.end()})),
    .help = "What a head of your own reads: the class token, the patches' mean, the pooler's output and so on.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<Activation>, activation, std::nullopt,
    .flag = "activation", .text = optionalOf(choiceText<Activation>({"gelu", "gelu-tanh", "quick-gelu", "silu", "relu"})),
    .help = "The MLP's activation, for weights that do not say.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<AdapterUse>, adapter, std::nullopt,
    .flag = "adapter", .text = optionalOf(choiceText<AdapterUse>({adapterUseNames.begin(), adapterUseNames.end()})),
    .help = "Whether the weights beside a LoRA adapter have it merged already.",
    .scope = Saved | ResetWithModel | KeptWithModel)

/// Only what was stored before Vitrine asked has this. It holds for every model of its Scene.
VITRINE_SETTING(bool, guessesAsBefore, false,
    .flag = "guess-as-before", .text = switchTo(true),
    .help = "Guess what a checkpoint does not say, to repeat a figure from before Vitrine asked.",
    .scope = Saved | ResetWithModel | KeptWithModel)

VITRINE_SETTING(std::optional<LevelChoice>, levels, std::nullopt,
    .flag = "levels", .text = levelsText(),
    .help = "The stored values that are black and white in every deep picture, or own for each picture's range.")

VITRINE_SETTING(std::vector<int>, bands, std::vector<int>(),
    .flag = "bands", .text = bandsText(),
    .help = "The bands or channels of a TIFF that are red, green and blue, from 1; or the one that is grey.")

/// They stay when another model is chosen, and only one with a text encoder uses them.
VITRINE_SETTING(QStringList, words, QStringList(),
    .flag = "word", .text = wordsText(),
    .help = "A word or phrase for CLIP or SigLIP to look for. Repeatable.")

/// Several prompts have a line each.
VITRINE_SETTING(QString, prompt, QStringLiteral("This is a photo of {}."),
    .flag = "prompt", .text = promptText(),
    .help = "The sentence around each word, in place of {} (default: “This is a photo of {}.”). Several are averaged.")
