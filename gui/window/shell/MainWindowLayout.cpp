// The parts of a MainWindow, where they sit, and when each is shown.

#include "gui/window/lessons/LessonPanel.h"
#include "gui/window/lessons/LessonReader.h"
#include "gui/window/panels/SidePanel.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/presenting/PresenterBar.h"
#include "gui/window/presenting/PresenterPane.h"
#include "gui/window/presenting/SlideWordField.h"
#include "gui/window/shell/BottomStrip.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/shell/DownloadBar.h"
#include "gui/window/shell/FigureTools.h"
#include "gui/window/shell/MainWindow.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "gui/window/shell/StartPage.h"
#include "gui/window/shell/TopBar.h"
#include "gui/window/shell/WarningNotice.h"
#include "gui/window/video/VideoBar.h"
#include "gui/window/widgets/Banner.h"

#include <QFileInfo>

namespace vitrine {

void MainWindow::layOut()
{
    Presentation& presentation = m_lessons.presentation();
    QWidget* figureTools = makeFigureTools(m_session, m_actions);
    QWidget* slideTools = holding(makeRow({}));
    m_banner = new Banner(Banner::Tone::Problem);
    m_banner->setObjectName("problem");
    QWidget* wordField = holding(makeRow({}));
    m_canvas =
        new Canvas(m_session, m_renderLoop, m_experiments, holding(makeRow({figureTools, wordField, slideTools}, 0)));
    presentation.setCanvas(*m_canvas);
    m_playback = new PlaybackStrip(m_session);
    m_downloads = new DownloadBar(m_session, m_actions["local model"]);
    QWidget* bars = holding(makeColumn({makeTopBar(m_session, m_actions, makeMainMenu()), makeTourBar(m_session)}, 0));
    QWidget* slides = holding(makeRow({}));
    slides->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    QWidget* reader = holding(makeRow({}));
    reader->setSizePolicy(slides->sizePolicy());
    QWidget* presenterBar = holding(makeRow({}));
    QWidget* presenterPane = holding(makeRow({}));
    QWidget* start = makeStartPage(m_session, m_opener, m_actions);
    auto* side = new SidePanel(m_session, m_experiments, m_actions);
    QWidget* strip = makeBottomStrip(m_session, m_opener, m_actions, m_playback);
    QWidget* notices = holding(makeColumn(
        {m_lessons.makeRecoveryOffer(), makeReloadOffer(), new WarningNotice(m_session, m_actions["model settings"])},
        0));
    QWidget* videoBar = holding(makeRow({}));
    addCameraSign(*m_canvas, m_player);
    QVBoxLayout* middle = makeColumn({notices, m_banner, start, m_canvas, videoBar, presenterPane}, 0);
    middle->setStretchFactor(start, 1);
    middle->setStretchFactor(m_canvas, 2);
    middle->setStretchFactor(presenterPane, 1);
    QWidget* everything = holding(makeColumn(
        {bars, presenterBar, holding(makeRow({slides, reader, holding(middle), side}, 0)), m_downloads, strip}, 0));
    QWidget* curtain = holding(makeRow({}));
    setCentralWidget(holding(makeColumn({everything, curtain}, 0)));

    // These are built when they are first shown.
    const std::map<QWidget*, std::function<QWidget*()>> makers{
        {slides, [this] { return makeLessonPanel(m_lessons, m_session.messages(), m_actions); }},
        {reader, [this] { return makeLessonReader(m_lessons, m_actions); }},
        {wordField, [this] { return makeSlideWordField(m_session); }},
        {curtain, [this] { return makeCurtain(m_actions); }},
        {videoBar, [this] { return makeVideoBar(m_session, m_player, m_actions); }},
        {slideTools, [this, &presentation] { return makeSlideControls(presentation, m_lessons.editor()); }},
        {presenterBar,
         [this, &presentation] {
             return makePresenterBar(presentation, m_lessons.editor(), makeFigureTools(m_session, m_actions));
         }},
        {presenterPane, [this, &presentation] {
             return makePresenterPane(presentation, m_lessons.editor(), m_lessons.prefetcher());
         }}};

    const auto refresh = [=, this, &presentation] {
        const QString photo = m_session.scene().run.photo.name;
        const bool hasPhoto = !photo.isEmpty();
        const bool presents = presentation.isOn();
        const bool hasPresenterView = presentation.hasPresenterView();
        const bool hasControls = !presents || presentation.showsPrivateParts();
        const bool readsText = m_lessons.isReading() && m_session.scene().kind() == SceneKind::Text;
        const bool readsTour = m_lessons.isReading() && m_session.page() == Page::Tour; // The notes explain the step.
        const bool isCovered = m_lessons.isCovered();
        const auto run = m_session.rendered().run;
        const std::map<QWidget*, bool> parts{
            {everything, !isCovered},
            {curtain, isCovered},
            {wordField, !hasControls && run && run->model->words && !m_canvas->isBlack()},
            {bars, !presents},
            {notices, hasControls},
            {slides, m_lessons.showsPanel()},
            {reader, m_lessons.isReading()},
            {start, !hasPhoto && !presents},
            {m_canvas, hasPhoto || presents},
            {side, hasPhoto && hasControls && !readsText && !readsTour},
            {strip, hasPhoto && hasControls},
            {videoBar, Source{photo}.moves() && hasControls},
            {figureTools, !presents && !readsText},
            {slideTools, presents && !hasPresenterView && !m_canvas->isBlack()},
            {presenterBar, hasPresenterView},
            {presenterPane, hasPresenterView}};
        for (const auto& [part, make] : makers)
            if (parts.at(part) && part->layout()->count() == 0)
                part->layout()->addWidget(make());
        const bool movesFocus = start->isHidden() == parts.at(start) || bars->isHidden() != presents ||
                                everything->isHidden() != isCovered ||
                                (!parts.at(slides) && slides->isAncestorOf(focusWidget())) ||
                                (!parts.at(reader) && reader->isAncestorOf(focusWidget()));
        // Hide first: showing the old and new parts together enlarges the window.
        for (const bool shown : {false, true})
            for (const auto& [part, isShown] : parts)
                if (isShown == shown)
                    part->setVisible(shown);
        if (movesFocus || !focusWidget())
            focusFigure();
        setWindowTitle(hasPhoto && !isCovered ? photoTitle(photo).replace("[*]", "[*][*]") + " – Vitrine" : "Vitrine");
        m_actions.refresh(hasPhoto, run != nullptr);
        if (isCovered)
            m_actions.disableAllBut({"uncover", "present", "present here", "save lesson", "quit"});
        // These menus open lists and previews that have the answer, on a screen that the audience may see.
        if (!hasControls && m_lessons.prefetcher().hidden() != HiddenPart::None)
            m_actions.disableMenus({"File", "Model", "Lesson"});
    };
    connect(&m_session, &Session::sceneChanged, this, refresh);
    connect(&m_session, &Session::renderedChanged, this, refresh);
    connect(&m_lessons, &Lessons::changed, this, refresh);
    refresh();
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

} // namespace vitrine
