#include "gui/window/shell/MainWindow.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/io/SafeFile.h"
#include "gui/window/dialogs/AnswerForm.h"
#include "gui/window/lessons/SlideList.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/shell/DownloadBar.h"
#include "gui/window/shell/PlaybackStrip.h"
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
    applyTheme(m_session.preferences().isDark());
    connect(&m_session.preferences(), &Preferences::themeChanged, this,
            [this] { applyTheme(m_session.preferences().isDark()); });
    setWindowIcon(QIcon(":/vitrine.png"));
    setAcceptDrops(true);
    m_actions.create(this, actionTable());

    layOut();

    connect(&m_session.messages(), &Messages::problem, this, &MainWindow::showProblem);
    connect(&m_session.messages(), &Messages::asked, this, &MainWindow::ask);
    connect(&m_session.messages(), &Messages::notice, new Toast(this), &Toast::showMessage);
    connect(&m_opener, &FileOpener::started, m_banner, &QWidget::hide);
    connect(&m_player, &LivePlayer::started, m_banner, &QWidget::hide);
    connect(m_downloads, &DownloadBar::changed, m_banner, &QWidget::hide);
    connect(&m_opener, &FileOpener::photoWanted, this, [this](const QString& name) {
        m_banner->showMessage(
            QString("That figure was made from %1, which was not found. Open or drop that photo to restore the view.")
                .arg(name),
            m_actions["open"]);
    });
    connect(&m_recovery, &Recovery::abandoned, &m_lessons.prefetcher(), &SlidePrefetcher::noteAbandoned);
    connect(&m_opener, &FileOpener::lessonRead, &m_lessons, &Lessons::open);
    connect(&m_lessons.prefetcher(), &SlidePrefetcher::shown, this, [this] {
        m_banner->hide();
        m_playback->setPlaying(false);
        m_canvas->fit();
        m_experiments.history().clear(); // Going to a slide is no step of an experiment.
        m_lessons.editor().history().setActive();
    });
    connect(&m_opener, &FileOpener::classesFound, &m_teaching, &Teaching::openClasses);

    connect(&m_opener, &FileOpener::zipFound, &m_teaching, &Teaching::teachFrom);
    for (QUndoStack* history : {&m_lessons.editor().history(), &m_experiments.history()})
        m_undo.addStack(history);
    connect(&m_lessons.editor(), &LessonEditor::edited, this, [this] { m_lessons.editor().history().setActive(); });
    connect(&m_experiments, &ExperimentEditor::edited, this, [this] { m_experiments.history().setActive(); });
    connect(m_canvas, &Canvas::dragStarted, this, [this] { m_sharing.dragFigure(m_canvas); });
    m_canvas->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_canvas->addActions({m_actions["copy"], m_actions["command"], m_actions["export"], m_actions["add slide"],
                          m_actions["grid"], m_actions["fit"]});

    qApp->installEventFilter(this);
#ifndef QT_NO_SESSIONMANAGER
    connect(qApp, &QGuiApplication::commitDataRequest, this, &MainWindow::keepForNextStart);
#endif
    if (restoreGeometry(QSettings().value("geometry").toByteArray()))
        return;
    resize(1280, 720);
    if (screen()->availableGeometry().height() < 760) // There is no room for a title bar as well.
        setWindowState(Qt::WindowMaximized);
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
    std::ranges::copy(scene.models(), std::back_inserter(named));
    if (!scene.figure.folder.isEmpty())
        named.push_back(&scene.figure.folder);
    for (QString* path : named)
        *path = absolute(*path);
    m_session.setScene(scene);
    m_session.modelsChanged();
    m_opener.open(paths, !flags({}).figure.view.isEmpty());
}

void MainWindow::showProblem(const Error& error)
{
    using Code = Error::Code;
    const Code code = error.code();
    QAction* remedy = code == Code::Photo                                            ? m_actions["open"]
                      : code == Code::Model || code == Code::ModelMissing            ? m_actions["models"]
                      : code == Code::Network && !m_session.missingModel().isEmpty() ? m_actions["local model"]
                                                                                     : nullptr;
    const bool offersStandIn = m_lessons.prefetcher().lacksModel() && !m_lessons.presentation().isOn();
    m_banner->showMessage(error.what(), offersStandIn && code == Code::Model ? m_actions["stand-in model"] : remedy);
}

void MainWindow::ask(const Scene& scene, const Error& error)
{
    const QString subject = QString::fromStdString(error.subject());
    const auto use = [=, this](const Answers& answers) {
        Scene asked = scene;
        if (asked.run.photo.isEmpty()) // A photo may have been opened since.
            asked.run.photo.name = m_session.scene().run.photo.name;
        m_session.answer(asked, subject, answers);
        m_banner->hide();
    };
    m_answer.disconnect(this);
    connect(&m_answer, &QAction::triggered, this, [=, this] { (new AnswerForm(error, use, this))->open(); });
    m_banner->showMessage(QString("“%1” does not say all that its results depend on.").arg(modelTitle(subject)),
                          &m_answer);
    if (!m_lessons.presentation().isOn() && !findChild<AnswerForm*>())
        m_answer.trigger();
}

void MainWindow::askAboutPhoto()
{
    const auto question = [&](const Setting& each, const char* text) {
        return Question{each.flag.toStdString(), text,
                        each.isDefault(m_session.scene()) ? "" : each.get(m_session.scene()).toStdString()};
    };
    const QString photo = m_session.scene().run.photo.name;
    const Error asked(
        photo.toStdString(),
        {question(setting::levels, "This is for pictures of over 8 bits. Leave it empty to follow the file."),
         question(setting::bands, "This is for a TIFF of several bands or channels."),
         question(setting::frame, "This is for a video, a DICOM file or a TIFF stack, and counts from 1.")});
    const auto use = [=, this](Answers answers) {
        Scene scene = m_session.scene();
        for (const Setting& each : SettingList{setting::levels, setting::bands, setting::frame})
            each.copy({}, scene);
        answers.removeIf([](const auto& entry) { return entry.value().trimmed().isEmpty(); });
        m_session.answer(scene, photo, answers);
    };
    (new AnswerForm(asked, use, this))->open();
}

void MainWindow::escape()
{
    const RenderedFigure& rendered = m_session.rendered();
    if (isTextField(focusWidget())) {
        focusFigure();
    } else if (m_sharing.isBusy()) {
        m_sharing.cancel();
    } else if (m_renderLoop.isWorking() || m_opener.isBusy()) {
        m_opener.cancel();
        m_recovery.cancel();
    } else if (m_banner->isVisible()) {
        m_opener.cancel();
        m_banner->hide();
    } else if (m_lessons.showsPanel() && m_lessons.prefetcher().showsSlideAsMade()) {
        return; // An Esc too many after a talk changes nothing.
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
    m_lessons.waitForSlides();
    const bool isLessons = m_lessons.editor().history().isActive();
    if (isLessons && m_lessons.showsPanel()) {
        m_lessons.undoOrRedo(forwards);
        return;
    }
    if (!(forwards ? m_undo.canRedo() : m_undo.canUndo()))
        return;
    if (isLessons)
        m_session.messages().notify(forwards ? "Redid a change to the lesson" : "Undid a change to the lesson");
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

void MainWindow::focusFigure()
{
    (m_canvas->isVisibleTo(this) ? m_canvas : centralWidget())->setFocus();
}

void MainWindow::leaveTextField(const QMouseEvent& press)
{
    QWidget* field = focusWidget();
    const bool takesSpace = isTextField(field) || dynamic_cast<SlideList*>(field);
    if (takesSpace && !field->rect().contains(field->mapFromGlobal(press.globalPosition().toPoint())))
        focusFigure();
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::FileOpen) // How macOS passes a file from the Finder or the Dock.
        m_opener.open({static_cast<QFileOpenEvent*>(event)->file()});
    // Chosen from the menu, "photo only" has no key to let go of: the next click ends it.
    if ((event->type() == QEvent::WindowDeactivate && watched == this) || event->type() == QEvent::MouseButtonPress)
        m_session.setPhotoOnly(false);
    if (const auto* widget = qobject_cast<QWidget*>(watched);
        widget && event->type() == QEvent::MouseButtonPress && widget->window() == this)
        leaveTextField(*static_cast<QMouseEvent*>(event));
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
    saveSettings(); // Before any question, which a log-out may never let the user answer.
    // Stopping a training run cannot be taken back, so its question comes last.
    event->setAccepted(m_teaching.mayForgetClasses() && m_lessons.maySetAside() && m_teaching.mayEndTraining());
    if (event->isAccepted())
        m_lessons.close();
}

void MainWindow::saveSettings()
{
    if (!m_lessons.presentation().isOn())
        QSettings().setValue("geometry", saveGeometry());
    m_session.saveSettings();
}

void MainWindow::keepForNextStart()
{
    saveSettings();
    m_teaching.keepForNextStart();
    m_lessons.keepForNextStart();
}

} // namespace vitrine
