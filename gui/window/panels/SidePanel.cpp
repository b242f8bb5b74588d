#include "gui/window/panels/SidePanel.h"

#include "gui/views/parts/Predictions.h"
#include "gui/window/dialogs/ClassSearch.h"
#include "gui/window/panels/Controls.h"
#include "gui/window/panels/ExperimentPanel.h"
#include "gui/window/panels/FindHeadButton.h"
#include "gui/window/panels/FolderPanel.h"
#include "gui/window/panels/PanelParts.h"
#include "gui/window/panels/TermLabel.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/panels/WordsPanel.h"
#include "gui/window/widgets/Style.h"

#include <QMouseEvent>

namespace vitrine {

SidePanel::SidePanel(Session& session, ExperimentEditor& editor, const Actions& actions)
    : m_session(session), m_controls(makeColumn({}, 8)), m_findHead(new FindHeadButton(session))
{
    setObjectName("sidePanel");
    setFixedWidth(panelWidth);
    setMinimumHeight(1); // While one page's controls replace another's, both count, and must not enlarge the window.
    QList<QWidget*> searches;
    for (const int slot : {0, 1}) {
        QPushButton* button = makeButton(slot == 0 ? "Class A…" : "Class B…", "", "search");
        connect(button, &QPushButton::clicked, this,
                [=, this] { showClassSearch(m_session, slot, mapToGlobal(QPoint(-44, 96)), this); });
        searches << button;
    }
    m_findClass = holding(makeRow(searches));
    QWidget* experiments = makeExperimentPanel(session, editor);
    QWidget* predictions = holding(makeColumn({makePredictions(), makeRule()}, 0));
    QWidget* words = holding(makeColumn({new WordsPanel(session), makeRule()}, 0));
    QWidget* folder = holding(makeColumn({makeFolderPanel(session, actions), makeRule()}, 0));
    QWidget* controls =
        holding(makeColumn({makeSection({holding(m_controls), m_findHead, m_findClass, experiments}), makeRule()}, 0));
    QWidget* lower = holding(makeColumn({controls, makeAbout()}, 0));
    QWidget* usual = holding(makeColumn({predictions, words, folder, lower, stretch}, 0));
    QWidget* tour = makeTourPanel(session);
    setLayout(makeColumn({usual, tour}, 0, {0, 2, 0, 0}));
    tour->hide();
    words->hide();
    folder->hide();
    lower->hide();
    connect(&session, &Session::renderedChanged, this, [=, this] {
        const View* view = m_session.rendered().view;
        const PageInfo& page = view ? view->page() : pages().front();
        using Panel = PageInfo::Panel;
        const auto& run = m_session.rendered().run;
        const Panel panel = !view                                      ? page.panel
                            : run && !view->suitsDesignOf(*run->model) ? Panel::Plain
                                                                       : view->panel();
        const bool hasWords = view && run && run->model->words;
        const std::vector<std::pair<QWidget*, bool>> parts{
            {predictions, !view || (view->hasPredictionsBeside() && !hasWords)},
            {words, hasWords && page.hasPredictions},
            {folder, panel == Panel::Folder},
            {experiments, panel == Panel::Experiments},

            {lower, view != nullptr},
            {usual, panel != Panel::Tour},
            {tour, panel == Panel::Tour}};
        for (const bool shown : {false, true})
            for (const auto& [part, isWanted] : parts)
                if (isWanted == shown)
                    part->setVisible(shown);
        rebuildControls();
        controls->setVisible(m_hasControls || (panel != Panel::Plain && panel != Panel::Folder));
    });
}

QWidget* SidePanel::makePredictions()
{
    auto* count = new DropButton("quiet", [this](QMenu* menu) {
        for (const int top : {1, 3, 5, 10, 20})
            addChoice(menu, QString("Top %1").arg(top), top == m_session.scene().sheet.top,
                      [=, this] { m_session.edit([&](Scene& scene) { scene.sheet.top = top; }); });
    });
    count->setObjectName("top");
    count->setFont(typeface(13));
    QLabel* title = makeLabel("Predictions", 14, QFont::DemiBold);
    connect(&m_session, &Session::renderedChanged, count, [=, this] {
        const auto run = m_session.rendered().run;
        title->setText(!run ? "Predictions" : run->smoothed.empty() ? run->model->classesHeading() : "Smoothed");
        const int classes = run ? run->shape().classes : 0;
        count->setVisible(classes > 0);
        count->setLabel(QString(run && run->isRaw() ? "%1 of %2" : "top %1 of %2")
                            .arg(std::min(classes, m_session.scene().sheet.top))
                            .arg(countText(classes)));
    });

    auto* bars = new PaintedPanel(m_session, [this](Figure& figure, double width) {
        const auto run = m_session.rendered().run;
        if (const TextStyle style{14, theme().muted}; !run || run->scores.empty())
            return figure.lines(
                {}, wrapped(run ? noClassesText : "They appear once the model has read the photo.", style, width, 4),
                style);
        const auto top = run->predictions(m_session.scene().sheet.top);
        const RenderedFigure& rendered = m_session.rendered();
        std::vector<int> lettered = rendered.at.classes;
        const bool showsTwo = rendered.view->info().comparesTwo && m_session.scene().figure.methods.size() < 2;
        lettered.resize(!namesClass(*rendered.view, m_session.scene().figure)
                            ? 0
                            : std::min<std::size_t>(lettered.size(),
                                                    showsTwo || m_session.scene().figure.classCount() > 1 ? 2 : 1));
        drawPredictions(figure, theme(), {0, -2}, width, top, run->shape().scoring, lettered);
        return predictionsHeight(int(top.size())) - 2;
    });
    bars->setObjectName("predictions");
    bars->setCursor(Qt::PointingHandCursor);
    bars->setToolTip("Click a class to explain it. Shift+click compares it with that one.");
    bars->onPress = [this](const QMouseEvent& press) {
        const auto run = m_session.rendered().run;
        int row = 1;
        while (predictionsHeight(row) < press.position().y())
            ++row;
        if (const auto top = run ? run->predictions(row) : std::vector<Prediction>(); !top.empty())
            m_session.chooseClass(press.modifiers() & Qt::ShiftModifier ? 1 : 0, top.back().index);
    };
    QWidget* heading = holding(makeRow({title, stretch, count}));
    heading->setFixedHeight(24);
    return makeSection({heading, new Shrinkable(bars, int(predictionsHeight(5)))});
}

QWidget* SidePanel::makeAbout()
{
    auto* words = makeCaptionLabel(m_session);
    words->setObjectName("about");
    auto* area = new Shrinkable(words, 40);
    auto* fold = new DropButton("quiet");
    fold->setChevron("chevron-up");
    fold->setAccessibleName("Fold the explanation");
    connect(fold, &QPushButton::clicked, area, [=] {
        area->setVisible(!area->isVisible());
        fold->setChevron(area->isVisible() ? "chevron-up" : "chevron-down");
    });
    QWidget* section =
        makeSection({holding(makeRow({makeLabel("What am I seeing?", 14, QFont::DemiBold), stretch, fold})), area});
    section->layout()->setContentsMargins(panelMargin, 10, panelMargin - 1, 4);
    return section;
}

void SidePanel::rebuildControls()
{
    const RenderedFigure& rendered = m_session.rendered();
    if (!rendered.run)
        return;
    const QString key = cacheKey(rendered.view->name(), rendered.run->model->readOutKey,
                                 rendered.run->shape().firstLayerOfStage(rendered.at.layer));
    if (std::exchange(m_controlsFor, key) == key)
        return;
    const bool hadFocus = m_controls->parentWidget()->isAncestorOf(window()->focusWidget());
    while (const std::unique_ptr<QLayoutItem> item{m_controls->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }

    const ControlSet controls = controlsFor(m_session);
    auto* more = new DropButton("link");
    more->setLabel("More");
    connect(more, &QPushButton::clicked, this, [=, this] { showMore(more); });
    m_controls->addWidget(holding(makeRow({makeLabel(controls.heading, 14, QFont::DemiBold), stretch, more})));
    more->setVisible(!controls.more.empty());
    m_hasControls = !controls.main.empty() || !controls.more.empty();
    for (const Control& control : controls.main)
        m_controls->addWidget(makeControlRow(m_session, control, 70));
    if (hadFocus && m_controls->count() > 1) // The first control is the one that changes the view.
        if (auto* button = m_controls->itemAt(1)->widget()->findChild<QPushButton*>())
            button->setFocus();
    m_findHead->setVisible(rendered.view->page().panel == PageInfo::Panel::FindHead &&
                           !rendered.run->shape().hasStages());
    m_findClass->setVisible(rendered.view->page().panel == PageInfo::Panel::FindClass &&
                            rendered.view->accepts(setting::classNames) && !rendered.view->info().comparesTwo &&
                            rendered.run->shape().classes > (rendered.run->model->words ? WordsPanel::mostRows : 0));
}

void SidePanel::showMore(QWidget* button)
{
    QList<QWidget*> rows;
    for (const Control& control : controlsFor(m_session).more)
        rows << makeControlRow(m_session, control, 120);
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setObjectName("popup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setLayout(makeColumn(rows, 8, {16, 16, 16, 16}));
    popup->resize(350, popup->sizeHint().height());
    popup->move(button->mapToGlobal(QPoint(button->width() + 8 - popup->width(), button->height() + 4)));
    popup->show();
}

} // namespace vitrine
