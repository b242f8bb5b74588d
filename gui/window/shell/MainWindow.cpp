#include "gui/window/shell/MainWindow.h"

#include "gui/io/SafeFile.h"
#include "gui/window/lessons/LessonPanel.h"
#include "gui/window/panels/SidePanel.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/shell/BottomStrip.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/shell/DownloadBar.h"
#include "gui/window/shell/FigureTools.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "gui/window/shell/StartPage.h"
#include "gui/window/shell/TopBar.h"
#include "gui/window/shell/WarningNotice.h"
#include "gui/window/widgets/Banner.h"
#include "gui/window/widgets/Style.h"

#include <QApplication>
#include <QCheckBox>
#include <QDir>
#include <QDropEvent>
#include <QFileInfo>
#include <QScreen>
#include <QSettings>
#include <QSlider>

namespace vitrine {

MainWindow::MainWindow()
{
    applyTheme(m_session.isDark());
    connect(&m_session, &Session::themeChanged, this, [this] { applyTheme(m_session.isDark()); });
    setWindowIcon(QIcon(":/vitrine.svg"));
    setAcceptDrops(true);
    m_actions.create(this, actionTable());

    layOut();

    connect(&m_session, &Session::problem, this, &MainWindow::showProblem);
    connect(&m_session, &Session::notice, new Toast(this), &Toast::showMessage);
    connect(&m_opener, &FileOpener::started, m_banner, &QWidget::hide);
    connect(m_downloads, &DownloadBar::changed, m_banner, &QWidget::hide);
    connect(&m_opener, &FileOpener::photoWanted, this, [this](const QString& name) {
        m_banner->showMessage(
            QString("That figure was made from “%1”, which was not found. Open or drop that photo to restore the view.")
                .arg(name),
            m_actions["open"]);
    });
    connect(&m_opener, &FileOpener::lessonRead, &m_lessons, &Lessons::open);
    connect(&m_lessons.prefetcher(), &SlidePrefetcher::shown, this, [this] {
        m_banner->hide();
        m_playback->setPlaying(false);
        m_canvas->fit();
    });
    connect(&m_opener, &FileOpener::classesFound, &m_teaching, &Teaching::openClasses);
    connect(&m_opener, &FileOpener::classFolderFound, &m_teaching, &Teaching::offerFolder);
    for (QUndoStack* history : {&m_lessons.editor().history(), &m_experiments.history()})
        m_undo.addStack(history);
    connect(&m_lessons.editor(), &LessonEditor::edited, this, [this] { m_lessons.editor().history().setActive(); });
    connect(&m_experiments, &ExperimentEditor::edited, this, [this] { m_experiments.history().setActive(); });
    connect(m_canvas, &Canvas::dragStarted, this, [this] { m_sharing.dragFigure(m_canvas); });
    m_canvas->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_canvas->addActions({m_actions["copy"], m_actions["command"], m_actions["export"], m_actions["add slide"],
                          m_actions["grid"], m_actions["fit"]});

    qApp->installEventFilter(this);
    if (restoreGeometry(QSettings().value("geometry").toByteArray()))
        return;
    resize(1280, 720);
    if (screen()->availableGeometry().height() < 760) // There is no room for a title bar as well.
        setWindowState(Qt::WindowMaximized);
}

void MainWindow::layOut()
{
    Presentation& presentation = m_lessons.presentation();
    QWidget* figureTools = makeFigureTools(m_session, m_actions);
    QWidget* slideTools = presentation.makeControls();
    m_banner = new Banner(Banner::Tone::Problem);
    m_banner->setObjectName("problem");
    m_canvas = new Canvas(m_session, m_renderLoop, m_experiments, holding(makeRow({figureTools, slideTools}, 0)));
    m_playback = new PlaybackStrip(m_session);
    m_downloads = new DownloadBar(m_session, m_actions["local model"]);
    QWidget* bars = holding(makeColumn({makeTopBar(m_session, m_actions, makeMainMenu()), makeTourBar(m_session)}, 0));
    QWidget* slides = holding(makeRow({}));
    slides->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    QWidget* start = makeStartPage(m_session, m_opener, m_actions);
    auto* side = new SidePanel(m_session, m_experiments);
    QWidget* strip = makeBottomStrip(m_session, m_opener, m_actions, m_playback);
    auto* warnings = new WarningNotice(m_session, m_actions["model settings"]);
    QVBoxLayout* middle = makeColumn({m_lessons.makeRecoveryOffer(), makeReloadOffer(), warnings, m_banner, start,
                                      m_canvas, presentation.makeNotes()},
                                     0);
    middle->setStretchFactor(start, 1);
    middle->setStretchFactor(m_canvas, 1);
    setCentralWidget(
        holding(makeColumn({bars, holding(makeRow({slides, holding(middle), side}, 0)), m_downloads, strip}, 0)));

    const auto refresh = [=, this, &presentation] {
        const QString photo = m_session.scene().run.photo;
        const bool hasPhoto = !photo.isEmpty();
        const bool presents = presentation.isOn();
        if (m_lessons.showsPanel() && slides->layout()->count() == 0) // The panel is built when it is first shown.
            slides->layout()->addWidget(makeLessonPanel(m_lessons.editor(), m_lessons.prefetcher(), m_actions));
        const std::map<QWidget*, bool> parts{{bars, !presents},
                                             {warnings, !presents},
                                             {slides, m_lessons.showsPanel()},
                                             {start, !hasPhoto && !presents},
                                             {m_canvas, hasPhoto || presents},
                                             {side, hasPhoto && !presents},
                                             {strip, hasPhoto && !presents},
                                             {figureTools, !presents},
                                             {slideTools, presents}};
        const bool movesFocus = start->isHidden() == parts.at(start) || bars->isHidden() != presents ||
                                (!parts.at(slides) && slides->isAncestorOf(focusWidget()));
        // Hide first: showing the old and new parts together enlarges the window.
        for (const bool shown : {false, true})
            for (const auto& [part, isShown] : parts)
                if (isShown == shown)
                    part->setVisible(shown);
        if (movesFocus || !focusWidget())
            (parts.at(m_canvas) ? m_canvas : centralWidget())->setFocus();
        setWindowTitle(hasPhoto ? photoTitle(photo).replace("[*]", "[*][*]") + " – Vitrine" : "Vitrine");
        m_actions.refresh(hasPhoto, m_session.rendered().run != nullptr);
    };
    connect(&m_session, &Session::sceneChanged, this, refresh);
    connect(&m_session, &Session::renderedChanged, this, refresh);
    connect(&m_lessons, &Lessons::changed, this, refresh);
    refresh();
}

MainWindow::~MainWindow()
{
    // Widgets refer to this object's members, and would otherwise outlive them.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::start(const QStringList& paths, const std::function<Scene(const Scene&)>& flags)
{
    const auto absolute = [](const QString& path) {
        const QFileInfo file(literalPath(path));
        return file.exists() ? QDir::cleanPath(file.absoluteFilePath()) : path;
    };
    Scene scene = flags(m_session.scene());
    if (absolute(scene.run.model) != m_session.scene().run.model) {
        m_session.setModel(absolute(scene.run.model));
        scene = flags(m_session.scene());
    }
    if (!scene.figure.view.isEmpty()) {
        m_session.setPage(viewNamed(scene.figure.view).info().page);
        scene = flags(m_session.scene());
    }
    std::vector<QString*> named = scene.files();
    named.insert(named.end(), {&scene.run.model, &scene.compareModel});
    for (QString* path : named)
        *path = absolute(*path);
    m_session.setScene(scene);
    m_session.modelsChanged();
    m_opener.open(paths);
}

QMenu* MainWindow::makeMainMenu()
{
    auto* menu = new QMenu(this);
    QMenu* file = m_actions.fill(menu)["File"];
    auto* recent = new QMenu("Open recent", file);
    file->insertMenu(m_actions["paste"], recent);
    connect(recent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        fillRecent(recent, m_session, m_opener);
    });
    return menu;
}

QWidget* MainWindow::makeReloadOffer()
{
    auto* offer = new Banner(Banner::Tone::Notice);
    connect(&m_watcher, &FileWatcher::changed, offer, [=, this] {
        QStringList names;
        for (const QString& path : m_watcher.changedFiles())
            names << "“" + QFileInfo(path).fileName() + "”";
        if (names.isEmpty())
            offer->hide();
        else
            offer->showMessage(listText(names) + (names.size() == 1 ? " has" : " have") +
                                   " changed on disk. The window still shows and exports the earlier version.",
                               m_actions["reload"]);
    });
    return offer;
}

void MainWindow::showProblem(const Error& error)
{
    using Code = Error::Code;
    const Code code = error.code();
    QAction* remedy = code == Code::Photo                                            ? m_actions["open"]
                      : code == Code::Model || code == Code::ModelMissing            ? m_actions["models"]
                      : code == Code::Network && !m_session.missingModel().isEmpty() ? m_actions["local model"]
                                                                                     : nullptr;
    m_banner->showMessage(error.what(), remedy);
}

void MainWindow::escape()
{
    const RenderedFigure& rendered = m_session.rendered();
    if (m_renderLoop.isWorking() || m_opener.isBusy()) {
        m_opener.cancel();
        m_renderLoop.cancel();
    } else if (m_banner->isVisible()) {
        m_opener.cancel();
        m_banner->hide();
    } else if (m_session.page() == Page::Tour && rendered.at.patch) {
        followClassToken(m_session);
    } else if (m_session.page() != Page::Tour && m_session.accepts(setting::query) &&
               rendered.at.token != readOutToken(rendered.run->shape())) {
        m_session.edit([&](Scene& scene) {
            scene.figure.query = m_session.page() == Page::Overview
                                     ? Query()
                                     : queryFor(rendered.run->geometry, readOutToken(rendered.run->shape()));
        });
    } else if (m_session.scene().figure.classCount() > 0) {
        m_session.edit([](Scene& scene) {
            scene.figure.classNames.clear();
            scene.figure.classIndices.clear();
        });
    } else if (isFullScreen()) {
        showNormal();
    }
}

void MainWindow::undoOrRedo(bool forwards)
{
    if (m_lessons.presentation().isOn()) // Undo must not change slides that are hidden.
        m_experiments.history().setActive();
    if (!(forwards ? m_undo.canRedo() : m_undo.canUndo()))
        return;
    if (m_lessons.editor().history().isActive() && !m_lessons.showsPanel())
        emit m_session.notice(forwards ? "Redid a change to the lesson" : "Undid a change to the lesson");
    forwards ? m_undo.redo() : m_undo.undo();
}

bool MainWindow::pressOnButton(QAbstractButton& button, QKeyEvent& key)
{
    if ((key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) && !qobject_cast<QCheckBox*>(&button)) {
        button.click();
        return true;
    }
    const bool isArrow = key.key() >= Qt::Key_Left && key.key() <= Qt::Key_Down;
    if (!isArrow || !(key.modifiers() & Qt::ControlModifier) || button.window() != this || !m_canvas->isVisible())
        return false;
    m_canvas->setFocus();
    return QApplication::sendEvent(m_canvas, &key);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::FileOpen) // How macOS passes a file from the Finder or the Dock.
        m_opener.open({static_cast<QFileOpenEvent*>(event)->file()});
    // Chosen from the menu, "photo only" has no key to let go of: the next click ends it.
    if ((event->type() == QEvent::WindowDeactivate && watched == this) || event->type() == QEvent::MouseButtonPress)
        m_session.setPhotoOnly(false);
    if (auto* button = qobject_cast<QAbstractButton*>(watched); button && event->type() == QEvent::KeyPress)
        return pressOnButton(*button, *static_cast<QKeyEvent*>(event));
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyRelease)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (event->type() == QEvent::KeyRelease) {
        if (key->key() == Qt::Key_O && !key->isAutoRepeat())
            m_session.setPhotoOnly(false);
        return false;
    }
    // A control that was reached with Tab keeps the keys that work it.
    const bool sideways = key->key() == Qt::Key_Left || key->key() == Qt::Key_Right;
    if ((key->key() == Qt::Key_Space && qobject_cast<QAbstractButton*>(watched)) ||
        (sideways && qobject_cast<QSlider*>(watched))) {
        event->accept();
        return true;
    }
    return false;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!event->source() && FileOpener::canOpen(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_opener.open(*event->mimeData());
    event->setDropAction(Qt::CopyAction); // A move would let the sender delete the file.
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_lessons.close()) {
        event->ignore();
        return;
    }
    QSettings().setValue("geometry", saveGeometry());
    m_session.saveSettings();
}

} // namespace vitrine
