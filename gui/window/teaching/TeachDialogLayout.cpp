// The parts of a TeachDialog, and where they sit.

#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/ResultPanel.h"
#include "gui/window/teaching/TeachDialog.h"
#include "gui/window/training/TrainingForm.h"
#include "gui/window/video/CameraPane.h"

#include <QLineEdit>
#include <QProgressBar>
#include <QRegularExpressionValidator>
#include <QStackedWidget>

namespace vitrine {
namespace {

/// What stands in place of a result.
QWidget* makeTeachingPrompt(const QString& iconName, QLabel* title, const QString& text, QWidget* button = nullptr)
{
    QLabel* words = makeParagraph(text, 14, "muted");
    words->setAlignment(Qt::AlignCenter);
    words->setFixedWidth(440);
    QList<QWidget*> rows{stretch};
    for (QWidget* part : QList<QWidget*>{makeBadge(iconName, 64), title, words, button})
        if (part)
            rows << holding(makeRow({stretch, part, stretch}));
    return holding(makeColumn(rows << stretch, 14));
}

} // namespace

void TeachDialog::layOut()
{
    QPushButton* add = makeButton("Add class", "", "plus-lg");
    QPushButton* folder = makeButton({}, "tool", "folder2-open");
    QPushButton* choose = makeButton("Choose a folder…");
    QPushButton* places = makeButton("Use the built-in pictures");
    places->setToolTip("Which quarter is the ball in? A small ViT learns that in about a minute");
    connect(places, &QPushButton::clicked, this, &TeachDialog::usePlacePictures);
    for (const auto& [button, name] :
         {std::pair(folder, "Add a folder of classes"), std::pair(m_undo, "Bring back what was removed"),
          std::pair(m_clear, "Remove all classes")}) {
        button->setAccessibleName(name);
        button->setToolTip(name);
    }
    connect(add, &QPushButton::clicked, m_classes, &ClassList::addBlank);
    m_undo->setShortcut(QKeySequence::Undo);
    connect(m_undo, &QPushButton::clicked, m_classes, &ClassList::undoRemoval);
    connect(m_clear, &QPushButton::clicked, m_classes, &ClassList::reset);
    connect(folder, &QPushButton::clicked, this, &TeachDialog::chooseFolder);
    connect(choose, &QPushButton::clicked, this, &TeachDialog::chooseFolder);
    auto* camera = new CameraPane(m_session, *m_classes, *m_pages);
    connect(this, &QDialog::accepted, camera, &CameraPane::showLiveIfUsed);
    m_classesPane = holding(makeColumn(
        {holding(makeRow({add, stretch, m_undo, camera->button(), folder, m_clear}, 2, {0, 0, 10, 0})), m_classes}, 10,
        {24, 14, 12, 14}));
    m_classesPane->setFixedWidth(352);

    m_pages->addWidget(makeTeachingPrompt(
        "folder2-open", makeLabel("Drop a folder with one subfolder a class", 18, QFont::DemiBold),
        "Or name classes on the left and drop photos on them. Five photos a class are enough to start.",
        holding(makeRow({choose, places}))));
    m_pages->addWidget(makeTeachingPrompt(
        "grid-3x3", m_ready,
        "Press Teach. You will see here how often the new head is right, and which photos it mixes up."));
    m_pages->addWidget(m_resultPanel);
    m_form = new TrainingForm;
    m_pages->addWidget(m_form);
    m_pages->setContentsMargins(12, 14, 16, 14);

    auto* kind = new Segments({"Linear", "MLP"}, [this](int index) {
        if (std::exchange(m_isMlp, index == 1) != (index == 1))
            showResult();
    });
    kind->setCurrent(0);
    kind->setToolTip("The paper's MLP head has one hidden layer of tanh units");
    m_units->setObjectName("hiddenUnits");
    m_units->setAccessibleName("Hidden units");
    m_units->setFixedWidth(60);
    m_units->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,4})"), m_units));
    connect(m_units, &QLineEdit::textChanged, this, &TeachDialog::showResult);
    m_headPane =
        holding(makeRow({makeLabel("Head", 14, QFont::Normal, "muted"), kind,
                         holding(makeRow({m_units, makeLabel("units", 14, QFont::Normal, "muted")})), stretch}));
    m_headPane->setFixedWidth(332);

    m_progress->setTextVisible(false);
    m_progress->setAccessibleName("Progress");
    m_progress->setFixedWidth(220);
    m_status->setObjectName("teachStatus");
    QHBoxLayout* footer =
        makeRow({m_headPane, m_status, m_progress, m_close, m_save, m_teach, m_train, m_use}, 8, {24, 12, 24, 12});
    footer->setStretchFactor(m_status, 1);

    m_subtitle->setMinimumWidth(1);
    m_levels = new Segments({"New head", "Fine-tune", "From scratch"}, [this](int index) { setLevel(Level(index)); });
    QWidget* heading = holding(makeColumn({makeLabel("Teach your own classes", 20, QFont::DemiBold), m_subtitle}, 4));
    QHBoxLayout* header = makeRow({heading, m_levels}, 16, {24, 16, 24, 12});
    header->setStretchFactor(heading, 1);
    QVBoxLayout* all = makeColumn(
        {holding(header), makeRule(), holding(makeRow({m_classesPane, m_pages}, 0)), makeRule(), holding(footer)}, 0);
    all->setStretch(2, 1);
    setLayout(all);
    m_pages->parentWidget()->layout()->addWidget(camera);
    resize(1160, 640);
}

} // namespace vitrine
