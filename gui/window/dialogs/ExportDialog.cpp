#include "gui/window/dialogs/ExportDialog.h"

#include "gui/draw/Painter.h"
#include "gui/engine/ForEachPhoto.h"
#include "gui/export/PowerPoint.h"
#include "gui/export/SheetLayout.h"
#include "gui/export/web/PageModels.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Setting.h"
#include "gui/window/dialogs/ExportHeading.h"
#include "gui/window/dialogs/ExportPreview.h"
#include "gui/window/widgets/Question.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QProgressBar>
#include <QSettings>
#include <QValidator>

namespace vitrine {

ExportDialog::ExportDialog(Session& session, Sharing& sharing, QWidget* parent, const std::function<void()>& toLesson)
    : QDialog(parent), m_session(session), m_preview(new ExportPreview), m_progress(new QProgressBar)
{
    setObjectName("exportDialog");
    setWindowTitle("Export");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(std::min(1160, parent->width() - 40), 560);
    for (int i = 0; i < int(formats().size()); ++i)
        if (formats()[i].suffix == QSettings().value("exportFormat").toString())
            m_format = i;
    m_progress->setTextVisible(false);
    m_form = makeForm(makeExportHeading(this, false, toLesson));
    m_form->setFixedWidth(392);

    QPushButton* copy = makeButton("Copy figure");
    QPushButton* command = makeButton("Copy as command");
    QPushButton* cancel = makeButton("Cancel");
    connect(copy, &QPushButton::clicked, &sharing, &Sharing::copyFigure);
    connect(command, &QPushButton::clicked, this, [&sharing, this] { sharing.copyCommand(format().suffix); });
    connect(cancel, &QPushButton::clicked, this, &ExportDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &ExportDialog::askWhere);
    m_save->setDefault(true);
    QHBoxLayout* footer = makeRow(
        {copy, command, holding(makeColumn({m_status, m_problem, m_progress}, 4, {12, 0, 12, 0})), cancel, m_save}, 8,
        {20, 12, 20, 12});
    footer->setStretch(2, 1);
    QVBoxLayout* column = makeColumn({holding(makeRow({m_preview, m_form}, 0)), makeRule(), holding(footer)}, 0);
    column->setStretch(0, 1);
    setLayout(column);
    column->activate();

    for (const JobRunner* runner : {&m_previewRunner, &m_saveRunner})
        connect(runner, &JobRunner::failed, this, [=, this](const Error& error) {
            if (runner == &m_saveRunner)
                setSaving(false);
            showStatus(error.what(), true);
        });
    connect(&m_saveRunner, &JobRunner::progressed, this, [this](qint64 done, qint64 total) {
        m_progress->setRange(0, int(total));
        m_progress->setValue(int(done));
        showStatus(QString("Writing: %1 of %2").arg(done).arg(total), false);
    });
    connect(&session.messages(), &Messages::notice, this, [this](const QString& text) { showStatus(text, false); });
    // Copying and dragging the figure use the Sheet too, and they make no slides.
    connect(this, &QDialog::finished, this,
            [&session] { session.edit([](Scene& scene) { scene.sheet.steps = LayerSteps::Off; }); });
    setSaving(false);
    refresh();
}

const QImage& ExportDialog::preview() const
{
    return m_preview->image;
}

Scene ExportDialog::sceneToExport() const
{
    Scene scene = m_session.exportableScene();
    scene.sheet.ownPhotos = format().format == Format::Html && m_ownPhotos != OwnPhotos::None;
    if (!scene.sheet.ownPhotos || m_ownPhotos == OwnPhotos::InThisModel || scene.run.model == pageModel)
        return scene;
    scene = inPageModel(scene);
    scene.figure.firstLayer = scene.figure.layer = 0;
    scene.figure.query = {};
    return scene;
}

QWidget* ExportDialog::makeForm(QWidget* heading)
{
    const Sheet sheet = m_session.scene().sheet;
    const Caption caption = m_session.rendered().caption;
    QList<QWidget*> rows{heading};
    const auto addRow = [&](QWidget* label, QWidget* input, const std::function<bool(const Sheet&)>& applies) {
        label->setFixedWidth(96);
        QWidget* row = holding(makeRow({label, input}, 0));
        rows << row;
        m_followers.emplace_back([=, this] { row->setEnabled(applies(m_session.exportableScene().sheet)); });
    };
    const auto named = [](const QString& text) { return makeLabel(text, 14, QFont::Normal, "muted"); };
    const auto always = [](const Sheet&) { return true; };
    const auto drawn = [this](const Sheet&) { return !isRaw(format().format); };
    const auto dressed = [=](const Sheet& now) { return drawn(now) && !now.bare; };
    const auto toggle = [&](const QString& text, bool Sheet::*member) {
        auto* box = new QCheckBox(text);
        box->setChecked(sheet.*member);
        connect(box, &QCheckBox::toggled, this,
                [=, this](bool on) { editSheet([&](Sheet& edited) { edited.*member = on; }); });
        return box;
    };
    const auto entry = [&](const QString& placeholder, QString Sheet::*member) {
        auto* edit = new QLineEdit(sheet.*member);
        edit->setAccessibleName(member == &Sheet::title ? "Your own title" : "Your own caption");
        edit->setPlaceholderText(placeholder);
        edit->setMaxLength(600);
        connect(edit, &QLineEdit::textChanged, this,
                [=, this](const QString& text) { editSheet([&](Sheet& edited) { edited.*member = text; }); });
        return edit;
    };

    auto* kind = new DropButton("drop", [this](QMenu* menu) {
        for (int i = 0; i < int(formats().size()); ++i)
            addChoice(menu, formats()[i].title, i == m_format, [=, this] {
                m_format = i;
                QSettings().setValue("exportFormat", format().suffix);
                editSheet([](Sheet& edited) { edited.steps = LayerSteps::Off; });
            });
    });
    kind->setObjectName("format");
    m_followers.emplace_back([=, this] { kind->setLabel(format().title); });
    static const QMap<Paper, QString> papers{{Paper::Slide, "16:9 slide"},
                                             {Paper::Classic, "4:3 slide"},
                                             {Paper::Column, "One column, 3.5 in"},
                                             {Paper::Photo, "The photo's own"},
                                             {Paper::TwoColumn, "Two columns, 7 in"}};
    auto* paper = new DropButton("drop", [this](QMenu* menu) {
        for (const Paper each : {Paper::Slide, Paper::Classic, Paper::Column, Paper::TwoColumn, Paper::Photo})
            addChoice(menu, papers[each], each == m_session.scene().sheet.paper,
                      [=, this] { editSheet([&](Sheet& edited) { edited.paper = each; }); });
    });
    paper->setObjectName("paper");
    m_followers.emplace_back([=, this] { paper->setLabel(papers[m_session.scene().sheet.paper]); });
    auto* width = new QLineEdit(sheet.width > 0 ? QString::number(sheet.width) : QString());
    width->setAccessibleName("Width in pixels");
    width->setPlaceholderText("In pixels; the size's own if empty");
    width->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,6})"), width));
    connect(width, &QLineEdit::textChanged, this, [this](const QString& text) {
        try {
            editSheet([&](Sheet& edited) {
                edited.width = text.isEmpty() ? 0 : parseCount(setting::width.flag, text, 64, maximumExportSide);
            });
        } catch (const Error& error) {
            m_previewRunner.cancel();
            m_save->setEnabled(false);
            showStatus("Width: " + QString::fromStdString(error.remedy()), true);
        }
    });
    auto* background = new Segments({"Light", "Dark", "Transparent"}, [this](int i) {
        editSheet([&](Sheet& edited) { edited.background = Background(i); });
    });
    background->setCurrent(int(sheet.background));

    addRow(named("Format"), kind, always);
    if (stepsThroughLayers(*m_session.rendered().view)) {
        auto* steps = new Segments({"As shown", "A slide each", "Animated"},
                                   [this](int i) { editSheet([&](Sheet& edited) { edited.steps = LayerSteps(i); }); });
        addRow(named("Layers"), steps, always);
        m_followers.emplace_back([this, steps, row = rows.back()] {
            steps->setCurrent(int(m_session.scene().sheet.steps));
            row->setVisible(format().format == Format::Pptx);
        });
    }
    if (suitsOwnPhotos(m_session.exportableScene())) {
        auto* own = new Segments({"No", "ViT-Ti/16", "This model"}, [this](int i) {
            m_ownPhotos = OwnPhotos(i);
            refresh();
        });
        own->setCurrent(0);
        own->setToolTip("The page carries this model, and runs it on its reader's own photo");
        addRow(named("Own photos"), own, always);
        m_followers.emplace_back([this, row = rows.back()] { row->setVisible(format().format == Format::Html); });
    }
    addRow(named("Size"), paper, dressed);
    addRow(named("Width"), width, drawn);
    addRow(named("Background"), background, dressed);
    rows << makeRule();
    addRow(toggle("Title", &Sheet::hasTitle), entry(caption.title, &Sheet::title), dressed);
    addRow(toggle("Caption", &Sheet::hasCaption), entry(caption.shows, &Sheet::caption), dressed);
    addRow(named("Include"),
           holding(makeRow({toggle("Colour bar", &Sheet::hasColourBar), toggle("Predictions", &Sheet::hasPredictions)},
                           8, {0, 4, 0, 4})),
           dressed);
    if (m_session.rendered().view->isOneMap() && !m_session.scene().compares())
        addRow(named("Bare"), toggle("The overlay alone", &Sheet::bare), drawn);
    if (!m_session.scene().figure.isGrid() && !m_session.rendered().folder) { // These have many photos already.
        auto* scope = new Segments({"This one", "All open", "A folder"}, [this](int i) { m_scope = Scope(i); });
        scope->setCurrent(0);
        rows << makeRule();
        addRow(named("Photos"), scope, always);
    }
    return holding(makeColumn(rows << stretch, 10, {20, 16, 20, 12}));
}

void ExportDialog::editSheet(const std::function<void(Sheet&)>& change)
{
    m_session.edit([&](Scene& scene) { change(scene.sheet); });
    refresh();
}

void ExportDialog::refresh()
{
    for (const auto& follow : m_followers)
        follow();
    m_save->setEnabled(false);
    const QSizeF room = m_preview->space().size().expandedTo({700, 440}) * devicePixelRatio();
    m_previewRunner.start([=, this, scene = sceneToExport(), chosen = format().format](const Progress& progress) {
        CacheAccess access(m_session.cache(), progress);
        const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
        checkFormat(scene, *resolved.view, chosen);
        Figure figure = composeSheet(resolved, scene.sheet);
        QString facts = QString("%1 × %2 pixels").arg(figure.pixels.width()).arg(figure.pixels.height());
        if (isRaw(chosen))
            facts = "The numbers behind this figure, by " + resolved.view->values(resolved.inputs[0]).axes.join(", ");
        else if (isAnimation(chosen))
            facts += ", animated";
        else if (chosen == Format::Pptx)
            facts = "The title stays editable, above the figure";
        else if (chosen == Format::Html)
            facts = "One file that opens in any browser, with no network";
        figure.pixels = figure.size.scaled(2 * room, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
        return [=, this, image = toImage(figure)] {
            m_preview->image = image;
            m_preview->update();
            m_save->setEnabled(!m_saveRunner.isBusy());
            showStatus(facts, false);
        };
    });
}

void ExportDialog::askWhere()
{
    const Scene scene = sceneToExport();
    const QString suffix = '.' + format().suffix;
    const QDir last(QSettings().value("exportFolder", QDir::currentPath()).toString());
    if (m_scope == Scope::ThisPhoto) {
        QFileDialog dialog(this, "Save the figure", last.filePath(figureStem(scene) + suffix),
                           format().title + " (*" + suffix + ')');
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffix);
        if (dialog.exec() == QDialog::Accepted)
            save({scene.run.photo.name}, dialog.selectedFiles()[0]);
        return;
    }

    QStringList photos = m_session.photos().paths();
    if (m_scope == Scope::Folder)
        photos = {QFileDialog::getExistingDirectory(this, "The folder of photos")};
    const QString folder = photos[0].isEmpty()
                               ? QString()
                               : QFileDialog::getExistingDirectory(this, "Where to save the figures", last.path());
    if (folder.isEmpty())
        return;
    const QString ending = '-' + scene.figure.view + suffix;
    if (QDir(folder).entryList({'*' + ending}, QDir::Files).isEmpty() ||
        askUser(this, "Replace figures of the same name?", "That folder holds figures of this view.",
                {"Keep them", "Replace"}) == 1)
        save(photos, folder + "/{name}" + ending);
}

void ExportDialog::save(const QStringList& photos, const QString& pattern, bool showsBurnedInText)
{
    QSettings().setValue("exportFolder", QFileInfo(pattern).path());
    m_previewRunner.cancel();
    setSaving(true);
    m_saveRunner.start([=, this, scene = sceneToExport()](const Progress& progress) -> std::function<void()> {
        auto tasks = planOutputs(expandFolders(photos), pattern, inputsOf(scene));
        requireWritable(tasks, !pattern.contains("{name}")); // The dialog that chose one name has asked about it.
        QStringList failures;
        Warnings warnings;
        const PhotoBatch batch{.count = std::ssize(tasks),
                               .progress = progress,
                               .failed = [&](int, const Error& error) { failures << error.what(); }};
        try {
            forEachPhoto(batch, [&](int i, const QImage&) {
                CacheAccess access(m_session.cache(), tasks.size() == 1 ? progress : Progress{progress.stop});
                tasks[i].showsBurnedInText = showsBurnedInText;
                exportScene(scene, tasks[i], access);
                warnings.insert(warnings.end(), access.warnings().begin(), access.warnings().end());
            });
        } catch (const Error& error) {
            if (!asksAboutBurnedInText(error))
                throw;
            return [=, this] {
                setSaving(false);
                if (consentsToBurnedInText(this, error))
                    save(photos, pattern, true);
            };
        }
        return [=, this] {
            if (photos != QStringList{scene.run.photo.name}) // The window already shows its own figure's warnings.
                m_session.messages().warn(warnings);
            setSaving(false);
            const auto written = qint64(tasks.size()) - failures.size();
            if (!failures.isEmpty()) {
                showStatus((tasks.size() > 1 ? QString("Saved %1; %2 failed. ").arg(written).arg(failures.size())
                                             : QString()) +
                               failures[0],
                           true);
                return;
            }
            accept();
            m_session.messages().notify(
                "Saved " +
                (written == 1 ? tasks[0].output : countText(written) + " figures in " + QFileInfo(pattern).path()));
        };
    });
}

void ExportDialog::reject()
{
    if (!m_saveRunner.isBusy()) {
        QDialog::reject();
        return;
    }
    m_saveRunner.cancel();
    setSaving(false);
    showStatus("Cancelled. Figures that were already finished stay.", false);
}

void ExportDialog::setSaving(bool saving)
{
    m_progress->setRange(0, 0);
    m_progress->setVisible(saving);
    m_form->setEnabled(!saving);
    m_save->setEnabled(!saving);
}

void ExportDialog::showStatus(const QString& text, bool isError)
{
    (isError ? m_problem : m_status)->setText(text);
    m_problem->setVisible(isError);
    m_status->setVisible(!isError);
}

} // namespace vitrine
