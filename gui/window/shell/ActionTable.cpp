#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Words.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/video/VideoFile.h"
#include "gui/scene/Catalog.h"
#include "gui/window/dialogs/ClassSearch.h"
#include "gui/window/dialogs/ExportDialog.h"
#include "gui/window/dialogs/GlossaryDialog.h"
#include "gui/window/dialogs/ModelForm.h"
#include "gui/window/dialogs/ModelPicker.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/shell/MainWindow.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "gui/window/teaching/Teaching.h"
#include "gui/window/video/VideoActions.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>

namespace vitrine {
namespace {

/// Returns a model that takes words: one that has been downloaded, if there is any.
QString wordModelAtHand()
{
    QString usual = "siglip-b16";
    const QString purpose = std::ranges::find(catalog(), usual, &CatalogEntry::name)->purpose;
    for (const CatalogEntry& entry : catalog())
        if (entry.purpose == purpose && missingDownload(usual) && !missingDownload(entry.name))
            return entry.name;
    return usual;
}

void showAbout(QWidget* window)
{
    QString text =
        QString("Vitrine %1 puts a Vision Transformer under glass. MIT licence.\n\nSample photos, from scikit-image:\n")
            .arg(QApplication::applicationVersion());
    for (const Sample& sample : samples())
        text += sample.title + ": " + sample.credit + '\n';
    QMessageBox::about(window, "About Vitrine",
                       text + "\nType: Inter (SIL Open Font Licence) and Latin Modern Math (GUST Font Licence). Icons: "
                              "Bootstrap Icons (MIT). Built with Qt.");
}

} // namespace

void MainWindow::openExport(bool ofLesson)
{
    m_playback->setPlaying(false);
    const bool hasBoth = m_lessons.editor().count() > 0 && m_session.rendered().run;
    const auto toOther = hasBoth ? [=, this] { openExport(!ofLesson); } : std::function<void()>();
    if (ofLesson)
        m_lessons.openExport(toOther);
    else
        (new ExportDialog(m_session, m_sharing, this, toOther))->open();
}

std::vector<ActionSpec> MainWindow::actionTable()
{
    using Needs = ActionSpec::Needs;
    const auto lastFolder = [this] {
        return QFileInfo(m_session.preferences().recentFiles().value(0, QDir::homePath() + '/')).path();
    };
    const auto open = [this](const QStringList& paths) {
        if (!paths.value(0).isEmpty())
            m_opener.open(paths);
    };
    const auto openPhotos = [=, this] {
        const QString patterns = "*." + (photoSuffixes() + videoSuffixes()).join(" *.");
        open(QFileDialog::getOpenFileNames(this, "Open photos or a lesson", lastFolder(),
                                           "Photos, videos, figures, lessons and classes (" + patterns + " *.svg *" +
                                               lessonSuffix + " *.vitrine-classes);;All files (*)",
                                           nullptr, QFileDialog::HideNameFilterDetails));
    };
    const auto openModel = [=, this] {
        const QString file = QFileDialog::getOpenFileName(
            this, "A model's weights", {}, "Weights (*.safetensors *.bin *.pth *.pt *.ckpt *.pth.tar);;All files (*)");
        if (!file.isEmpty())
            m_session.setModel(file);
    };
    const auto openLabels = [=, this] {
        const QString file = QFileDialog::getOpenFileName(this, "Class names, one a line", lastFolder());
        if (file.isEmpty())
            return;
        m_session.cache().reload(file);
        m_session.edit([&](Scene& scene) { scene.run.labels = file; });
        m_session.keepModelSettingsIfShown();
        m_session.modelsChanged();
    };
    const auto paste = [this] {
        if (const QMimeData* data = QApplication::clipboard()->mimeData())
            m_opener.open(*data);
    };
    const auto turn = [this](int step) {
        m_lessons.isReading() ? m_lessons.goTo(m_lessons.editor().current() + step)
                              : m_session.showPhoto(m_session.currentPhoto() + step);
    };
    const auto askInWords = [this] {
        const auto run = m_session.rendered().run;
        if (run && run->model->words)
            return m_session.showWordMap();
        m_session.setPage(Page::Overview);
        m_session.setModel(wordModelAtHand());
        if (m_session.photos().count() > 0)
            return;
        const QString sample = "sample:astronaut";
        m_opener.open({sample});
        if (m_session.scene().run.words.isEmpty()) // A word map suits a thing, and is poor for a whole person.
            m_session.edit(
                [&](Scene& scene) { scene.figure.classIndices = {int(suggestedWords(sample).indexOf("a flag"))}; });
    };
    std::vector<ActionSpec> table{
        {"open", "File", "Open…", "Ctrl+O", "folder2-open", Needs::Nothing, openPhotos},
        {"open folder",
         "File",
         "Open a folder…",
         "Ctrl+Shift+O",
         {},
         Needs::Nothing,
         [=, this] { open({QFileDialog::getExistingDirectory(this, "Open a folder", lastFolder())}); }},
        {"paste", "File", "Paste a photo", "Ctrl+V", {}, Needs::Nothing, paste},
        {"close",
         "File/photo",
         "Close the photo",
         "Ctrl+W",
         {},
         Needs::Photo,
         [this] { m_session.closePhoto(m_session.currentPhoto()); }},
        {"close folder",
         "File/photo",
         "Close the folder",
         {},
         "x-lg",
         Needs::Nothing,
         [this] {
             if (m_session.page() == Page::Folder)
                 m_session.setPage(Page::Overview);
             m_session.setFolder({});
         },
         {},
         [this] { return !m_session.folder().isEmpty() || m_session.page() == Page::Folder; }},
        {"reload", "File/photo", "Reload", "Ctrl+Shift+R", {}, Needs::Photo, [this] { m_watcher.reload(); }},
        {"picture settings", "File/photo", "Picture settings…", {}, {}, Needs::Photo, [this] { askAboutPhoto(); }},
        {"export", "File/export", "Export…", "Ctrl+E", "box-arrow-up", Needs::Figure, [this] { openExport(false); }},
        {"copy", "File/export", "Copy the figure", "Ctrl+C", {}, Needs::Figure, [this] { m_sharing.copyFigure(); }},
        {"command",
         "File/export",
         "Copy as command",
         "Ctrl+Shift+C",
         {},
         Needs::Figure,
         [this] { m_sharing.copyCommand(); }},
        {"quit", "File/quit", "Quit", "Ctrl+Q", {}, Needs::Nothing, [this] { close(); }},

        {"models",
         "Model",
         "Choose a model…",
         "Ctrl+M",
         {},
         Needs::Nothing,
         [this] { (new ModelPicker(m_session, *m_downloads, m_actions, this))->open(); }},
        {"local model", "Model", "Use a local file…", {}, {}, Needs::Nothing, openModel},
        {"model settings",
         "Model",
         "Model settings…",
         {},
         {},
         Needs::Nothing,
         [this] { (new ModelForm(m_session, this))->open(); }},
        {"words", "Model", "Ask in your own words", {}, {}, Needs::Nothing, askInWords},
        {"labels", "Model/names", "Use my own class names…", {}, {}, Needs::Nothing, openLabels},
        {"own labels",
         "Model/names",
         "Use the model's class names",
         {},
         {},
         Needs::Nothing,
         [this] {
             m_session.edit([](Scene& scene) { scene.run.labels.clear(); });
             m_session.keepModelSettingsIfShown();
         }},

        {"class a",
         "Model/class",
         "Choose class A…",
         "A",
         {},
         Needs::Figure,
         [this] { showClassSearch(m_session, 0, m_canvas->mapToGlobal(QPoint(24, 92)), this); }},
        {"class b",
         "Model/class",
         "Choose class B…",
         "B",
         {},
         Needs::Figure,
         [this] { showClassSearch(m_session, 1, m_canvas->mapToGlobal(QPoint(340, 92)), this); }},

        {"undo", "Experiment", "Undo", "Ctrl+Z", {}, Needs::Nothing, [this] { undoOrRedo(false); }},
        {"redo", "Experiment", "Redo", "Ctrl+Shift+Z; Ctrl+Y", {}, Needs::Nothing, [this] { undoOrRedo(true); }},
        {"reset", "Experiment", "End the experiment", "Ctrl+R", {}, Needs::Photo, [this] { m_experiments.reset(); }},

        {"previous layer", "Go", "Previous layer", "Left", {}, Needs::Figure, [this] { m_session.stepAlongAxis(-1); }},
        {"next layer", "Go", "Next layer", "Right", {}, Needs::Figure, [this] { m_session.stepAlongAxis(1); }},
        {"play", "Go", "Play or pause", "Space", "play-fill", Needs::Photo,
         [this] {
             m_session.scene().run.photo.moves() ? m_player.setPlaying(!m_player.isPlaying())
                                                 : m_playback->setPlaying(!m_playback->isPlaying());
         }},
        {"previous head", "Go/head", "Previous head", "Up", {}, Needs::Figure, [this] { m_session.stepHead(-1); }},
        {"next head", "Go/head", "Next head", "Down", {}, Needs::Figure, [this] { m_session.stepHead(1); }},
        {"query left",
         "Go/query",
         "Query left",
         "Shift+Left",
         {},
         Needs::Figure,
         [this] { m_session.moveQuery(0, -1); }},
        {"query right",
         "Go/query",
         "Query right",
         "Shift+Right",
         {},
         Needs::Figure,
         [this] { m_session.moveQuery(0, 1); }},
        {"query up", "Go/query", "Query up", "Shift+Up", {}, Needs::Figure, [this] { m_session.moveQuery(-1, 0); }},
        {"query down",
         "Go/query",
         "Query down",
         "Shift+Down",
         {},
         Needs::Figure,
         [this] { m_session.moveQuery(1, 0); }},
        {"escape", "Go/query", "Cancel, or unpin", "Esc", {}, Needs::Nothing, [this] { escape(); }},
        {"previous photo", "Go/photo", "Previous photo", "PgUp", {}, Needs::Photo, [=] { turn(-1); }},
        {"next photo", "Go/photo", "Next photo", "PgDown", {}, Needs::Photo, [=] { turn(1); }},
    };
    for (const auto& more : {tourActions(m_session), m_teaching.actionTable(), videoActions(m_session, m_player, this)})
        table.insert(table.end(), more.begin(), more.end());
    for (std::size_t i = 0; i < pages().size(); ++i) {
        const Page page = pages()[i].page;
        table.push_back(
            {"page " + pages()[i].title,
             "View",
             pages()[i].title,
             QString("Ctrl+%1").arg(i + 1),
             {},
             Needs::Photo,
             [=, this] {
                 m_session.setPage(page);
                 m_actions["page " + pages()[i].title]->setChecked(true);
             },
             [=, this] { return m_session.page() == page; },
             [=, this] { return page != Page::Folder || m_session.page() == page || !m_session.folder().isEmpty(); }});
    }
    table.insert(
        table.end(),
        {
            {"grid", "View/figure", "Patch grid", "G", "grid-3x3", Needs::Figure,
             [this] { m_session.edit([](Scene& scene) { scene.figure.grid ^= true; }); },
             [this] { return m_session.scene().figure.grid; }, [this] { return m_session.accepts(setting::grid); }},
            {"photo only",
             "View/figure",
             "Photo only, while held",
             "O",
             {},
             Needs::Figure,
             [this] { m_session.setPhotoOnly(true); }},
            {"zoom in", "View/figure", "Zoom in", "+; =", {}, Needs::Figure, [this] { m_canvas->zoomBy(1.5); }},
            {"zoom out", "View/figure", "Zoom out", "-", {}, Needs::Figure, [this] { m_canvas->zoomBy(1 / 1.5); }},
            {"fit", "View/figure", "Fit", "F", "arrows-fullscreen", Needs::Figure, [this] { m_canvas->fit(); }},
            {"full screen",
             "View/window",
             "Full screen",
             "F11",
             {},
             Needs::Nothing,
             [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); }},
            {"theme", "View/window", "Light or dark", "Ctrl+D", "moon", Needs::Nothing,
             [this] { m_session.preferences().setDark(!m_session.preferences().isDark()); }},
        });
    const auto lessonActions =
        m_lessons.actionTable([=](const QString& path) { open({path}); }, [this] { openExport(true); });
    table.insert(table.end(), lessonActions.begin(), lessonActions.end());
    table.insert(table.end(),
                 {
                     {"help", "Help", "Keys", "?; F1", "question-circle", Needs::Nothing,
                      [this] { m_actions.showHelpSheet(this, m_lessons.presentation().help()); }},
                     {"glossary", "Help", "Glossary", "Shift+F1", {}, Needs::Nothing, [this] { showGlossary(this); }},
                     {"about", "Help", "About Vitrine", {}, {}, Needs::Nothing, [this] { showAbout(this); }},
                 });
    return table;
}

} // namespace vitrine
