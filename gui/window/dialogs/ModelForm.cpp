#include "gui/window/dialogs/ModelForm.h"

#include "core/model/Model.h"
#include "gui/engine/KeptFiles.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/io/UserFolders.h"
#include "gui/scene/Text.h"
#include "gui/window/dialogs/AnswerForm.h"
#include "gui/window/panels/PanelParts.h"

#include <QFileDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>

namespace vitrine {
namespace {

constexpr int formWidth = 680;
constexpr int formLabelWidth = 124;

QString normalisationAsText(const Normalisation& value)
{
    return setting::normalisation.get({.run = {.normalisation = value}});
}

Normalisation normalisationOf(const LoadedModel& model)
{
    return {model.model->recipe.mean, model.model->recipe.deviation};
}

/// Empty where the classes have only numbers.
QString namesAsText(const Labels& labels)
{
    if (labels.full.value(0) == "class 0" && labels.full.back() == QString("class %1").arg(labels.full.size() - 1))
        return {};
    QStringList names = labels.full;
    for (QString& name : names)
        name = name.simplified();
    return names.join('\n');
}

} // namespace

ModelForm::ModelForm(Session& session, QWidget* parent) : QDialog(parent), m_session(session)
{
    setObjectName("modelForm");
    setWindowTitle("Model settings");
    setAttribute(Qt::WA_DeleteOnClose);
    setFixedWidth(formWidth);
    setMaximumHeight(parent->height() - 20);

    QPushButton* reset = makeButton("Forget my settings");
    QPushButton* cancel = makeButton("Cancel");
    const RunSpec spec = session.scene().run;
    connect(reset, &QPushButton::clicked, this, [=, this] {
        load({.model = spec.model, .classes = spec.classes}, [this](const Loaded& loaded) { fill(loaded); });
    });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_apply, &QPushButton::clicked, this, &ModelForm::apply);
    connect(&m_runner, &JobRunner::failed, this, &ModelForm::fail);
    m_apply->setDefault(true);

    QLabel* name = makeLabel(printable(modelTitle(spec.model)), 14, QFont::Normal, "muted");
    name->setMinimumWidth(1);
    QWidget* heading =
        holding(makeRow({makeLabel("Model settings", 20, QFont::DemiBold), name, stretch}, 12, {24, 16, 24, 12}));
    QWidget* footer =
        holding(makeColumn({m_problem, holding(makeRow({reset, stretch, cancel, m_apply}))}, 8, {24, 12, 24, 12}));
    m_body->addWidget(
        holding(makeRow({makeLabel("Reading the model…", 14, QFont::Normal, "muted")}, 0, {24, 24, 24, 24})));
    setLayout(makeColumn({heading, makeRule(), holding(m_body), makeRule(), footer}, 0));
    load(spec, [this](const Loaded& loaded) { fill(loaded); });
}

void ModelForm::load(const RunSpec& spec, const std::function<void(const Loaded&)>& then)
{
    m_tried = spec;
    m_problem->hide();
    m_apply->setEnabled(false);
    m_runner.start([=, &cache = m_session.cache()](const Progress& progress) {
        RunSpec checkpoint = spec;
        checkpoint.classes.clear();
        checkpoint.experiments = {};
        if (!spec.classes.isEmpty()) // These labels rename the taught classes, not the model's own.
            checkpoint.labels.clear();
        CacheAccess access(cache, {progress.stop});
        const auto model = tryGetModel(access, checkpoint);
        checkRunSettings(model->shape, checkpoint);
        const auto labels = labelsOf(access, *model, checkpoint.labels);
        return [then, loaded = Loaded{spec, model, labels, access.warnings()}] { then(loaded); };
    });
}

void ModelForm::fail(const Error& error)
{
    if (error.questions().empty())
        return showProblem(error.what());
    Scene scene = m_session.scene();
    copySettings(Setting::KeptWithModel, {m_tried}, scene);
    reject();
    m_session.messages().ask(scene, error);
}

bool ModelForm::warns(Warning::Code code) const
{
    return std::ranges::count(m_loaded.warnings, code, &Warning::code) > 0;
}

QWidget* ModelForm::makeField(const QString& label, QWidget* input, const QString& hint,
                              std::optional<Warning::Code> code) const
{
    QStringList causes;
    for (const Warning& warning : m_loaded.warnings)
        if (warning.code == code)
            causes << QString::fromStdString(warning.cause);
    QLabel* name = makeLabel(label, 14, QFont::Medium);
    name->setFixedHeight(32);
    name->setBuddy(input);
    input->setAccessibleDescription(label);
    QWidget* names = holding(makeColumn({name, stretch}, 0));
    names->setFixedWidth(formLabelWidth);
    QLabel* note = makeParagraph((causes << hint).join(' ').trimmed(), 13, "muted");
    return holding(makeRow({names, holding(makeColumn({input, note}, 4))}, 0));
}

QWidget* ModelForm::makeHeads()
{
    const int width = m_loaded.model->shape.attentionWidth();
    const auto text = [=](int heads) { return QString("%1, each of width %2").arg(heads).arg(width / heads); };
    auto* button = new DropButton;
    button->setObjectName("heads");
    button->setLabel(text(m_heads));
    button->setMenu(new QMenu(button));
    for (int heads = 1; heads <= std::min(width, 128); ++heads)
        if (width % heads == 0)
            connect(button->menu()->addAction(text(heads)), &QAction::triggered, this, [=, this] {
                m_heads = heads;
                button->setLabel(text(heads));
            });
    return button;
}

QWidget* ModelForm::makeNames()
{
    m_names = new QPlainTextEdit(namesAsText(*m_loaded.labels));
    m_names->setAccessibleName("Class names");
    m_names->setTabChangesFocus(true);
    m_names->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_names->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_names->setPlaceholderText("The first class\nThe second class");
    m_names->setFixedHeight(97);
    connect(m_names, &QPlainTextEdit::textChanged, m_problem, &QWidget::hide);
    QPushButton* open = makeButton("From a file…");
    connect(open, &QPushButton::clicked, this, [this] {
        RunSpec spec = m_loaded.spec;
        spec.labels = QFileDialog::getOpenFileName(this, "Class names, one a line");
        if (spec.labels.isEmpty())
            return;
        m_session.cache().reload(spec.labels);
        load(spec, [this](const Loaded& loaded) {
            m_loaded.spec.labels = loaded.spec.labels;
            m_loaded.labels = loaded.labels;
            m_names->setPlainText(namesAsText(*loaded.labels));
            m_apply->setEnabled(true);
        });
    });
    return holding(makeRow({m_names, holding(makeColumn({open, stretch}))}));
}

void ModelForm::fill(const Loaded& loaded)
{
    using Code = Warning::Code;
    m_loaded = loaded;
    const ModelShape& shape = loaded.model->shape;
    m_heads = shape.heads;
    m_scoring = shape.scoring;
    m_names = nullptr;
    m_normalisation = normalisationAsText(normalisationOf(*loaded.model));

    const Size size = loaded.spec.inputSize.size == Size() ? shape.inputSize : loaded.spec.inputSize.size;
    m_size = new QLineEdit(setting::inputSize.get({.run = {.inputSize = {size}}}));
    m_size->setAccessibleName("Input size");
    QList<QWidget*> rows;
    for (const Warning& warning : loaded.warnings)
        if (!warning.isAboutSetting() || warning.code == Code::FormerGuesses)
            rows << makeParagraph(
                QString::fromStdString(warning.cause + (!warning.isAboutSetting() ? ' ' + warning.remedy : "")), 13);
    if (!shape.hasStages())
        rows << makeField("Attention heads", makeHeads(), "Training code calls this num_heads.");
    rows << makeField("Input size", m_size,
                      QString("N or WIDTHxHEIGHT in pixels, multiples of %1.").arg(shape.patchSize), Code::InputSize)
         << makeField("Normalisation",
                      makeNormalisationChoice(m_normalisation, [this](const QString& text) { m_normalisation = text; }),
                      "Choose the mean and deviation that it was trained with.");
    if (shape.classes > 0 && loaded.spec.classes.isEmpty()) {
        auto* scores = new Segments({"One class (softmax)", "Each label (sigmoid)", "Quantities"},
                                    [this](int index) { m_scoring = Scoring(index); });
        scores->setCurrent(int(m_scoring));
        rows << makeField("Scores", scores, "How the outputs are shown.");
    }
    if (shape.classes > 0 && loaded.spec.classes.isEmpty() && !loaded.model->words) { // Words have their own panel.
        rows << makeField("Class names", makeNames(),
                          "Give " + countText(shape.classes, "name", "names") +
                              ", one a line, in the order of training.",
                          Code::Labels);
    }

    const std::unique_ptr<QLayoutItem> old(m_body->takeAt(0));
    delete old->widget();
    QWidget* fields = holding(makeColumn(rows, 12, {24, 16, 24, 16}));
    m_body->addWidget(new Shrinkable(fields, 120));
    const int chrome = 124; // The heading and the footer.
    resize(formWidth, chrome + fields->heightForWidth(formWidth));
    move(parentWidget()->frameGeometry().center() - QRect({}, frameSize()).center());
    m_apply->setEnabled(true);
    m_apply->setFocus();
}

QString ModelForm::namesFile() const
{
    if (!m_names || m_names->toPlainText() == namesAsText(*m_loaded.labels))
        return m_loaded.spec.labels;
    QJsonArray names;
    for (const QString& line : m_names->toPlainText().split('\n'))
        if (!line.trimmed().isEmpty())
            names << line.trimmed();
    if (const int classes = m_loaded.model->shape.classes; names.size() != classes)
        throw makeError(Error::Code::Usage, "Class names",
                        "The model has " + countText(classes, "output", "outputs") + ", and " +
                            countText(names.size(), "name was", "names were") + " given.",
                        "Give one a line.");
    // They get a file, so that a command or a lesson can name them.
    const QByteArray bytes = QJsonDocument(names).toJson();
    return keepFile(dataFolder() + "/labels", digestOf(bytes) + "/Class names.json", bytes);
}

RunSpec ModelForm::corrected() const
{
    using Code = Warning::Code;
    Scene typed;
    const auto read = [&](const Setting& setting, const QString& text, const std::string& label) {
        try {
            setting.set(typed, text);
        } catch (const Error& error) {
            throw Error(error.code(), label, error.cause(), error.remedy());
        }
    };
    read(setting::inputSize, m_size->text(), "Input size");
    read(setting::normalisation, m_normalisation, "Normalisation");

    // A value becomes a setting if it was changed, or if it confirms a former guess.
    const bool confirms = warns(Code::FormerGuesses);
    const LoadedModel& model = *m_loaded.model;
    RunSpec spec = m_loaded.spec;
    if (m_heads != model.shape.heads || confirms)
        spec.attentionHeads = m_heads;
    const Size size = typed.run.inputSize.size;
    spec.inputSize.size =
        size != model.shape.inputSize || size.width != size.height || warns(Code::InputSize) ? size : Size();
    spec.inputSize.keepShape |= typed.run.inputSize.keepShape;
    if (typed.run.normalisation != normalisationOf(model) || confirms)
        spec.normalisation = typed.run.normalisation;
    if ((m_names || model.words) && (m_scoring != model.shape.scoring || confirms))
        spec.scoring = m_scoring;
    spec.guessesAsBefore &= !confirms;
    spec.labels = namesFile();
    return spec;
}

void ModelForm::apply()
{
    try {
        load(corrected(), [this](const Loaded& loaded) {
            if (m_session.scene().run.model == loaded.spec.model) {
                m_session.edit([&](Scene& scene) {
                    if (loaded.spec.attentionHeads != scene.run.attentionHeads)
                        scene.run.experiments.mutedHeads.clear();
                    copySettings(Setting::KeptWithModel, {loaded.spec}, scene);
                });
                m_session.keepModelSettings(loaded.model->shape, loaded.warnings);
                m_session.modelsChanged();
            }
            accept();
        });
    } catch (const Error& error) {
        showProblem(error.what());
    }
}

void ModelForm::showProblem(const QString& text)
{
    m_problem->setText(text);
    m_problem->show();
    m_apply->setEnabled(m_loaded.model != nullptr);
}

} // namespace vitrine
