#include "gui/window/shell/TopBar.h"

#include "core/model/Cost.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QFileInfo>
#include <QInputDialog>

namespace vitrine {
namespace {

void askForInputSize(Session& session, QWidget* parent)
{
    const int patch = session.rendered().run->shape().patchSize;
    const QString text = QInputDialog::getText(parent, "Input size",
                                               QString("N or WIDTHxHEIGHT in pixels, multiples of %1:").arg(patch));
    try {
        if (!text.isEmpty())
            session.edit([&](Scene& scene) { setting::inputSize.set(scene, text); });
    } catch (const Error& error) {
        session.messages().report({error.code(), "Input size", error.cause(), error.remedy()});
    }
}

/// Memory grows with the square of the tokens, so a longer input has to be typed. This is 672 px at a patch of 14.
constexpr int mostOfferedPatches = 48 * 48;

void fillInputSizes(QMenu* menu, Session& session)
{
    const Run& run = *session.rendered().run;
    const ModelShape& shape = run.shape();
    const InputSize current = session.scene().run.inputSize;
    const auto offer = [&](Size size, const QString& remark) {
        const InputSize choice{size, current.keepShape};
        const Size tensor = chosenInputSize(shape, choice, run.geometry.photo);
        const int tokens = tensor.width / shape.tileSize() * (tensor.height / shape.tileSize()) + shape.prefix.count();
        if (tokens - shape.prefix.count() > mostOfferedPatches && size != Size{} && choice != current)
            return;
        const bool isStored = shape.hasStages() || attentionBytes(shape, tokens) <= defaultAttentionBudget;
        const std::size_t bytes = traceBytes(shape, tensor) + backwardBytes(shape, tensor);
        addChoice(menu,
                  QString("%1 × %2%3\t%4 × %5 patches, %6")
                      .arg(tensor.width)
                      .arg(tensor.height)
                      .arg(remark)
                      .arg(tensor.width / shape.patchSize)
                      .arg(tensor.height / shape.patchSize)
                      .arg(sizeText(qint64(bytes)) + (isStored ? "" : " (attention not stored)")),
                  choice == current,
                  [=, &session] { session.edit([&](Scene& scene) { scene.run.inputSize = choice; }); });
    };
    offer({}, ", the model's own");
    for (const int wanted : {112, 224, 384, 448, 518, 672})
        if (const int side = std::max(1, wanted / shape.tileSize()) * shape.tileSize();
            Size{side, side} != shape.inputSize)
            offer({side, side}, {});
    QObject::connect(menu->addAction("Another size…"), &QAction::triggered, menu,
                     [=, &session] { askForInputSize(session, menu->parentWidget()); });
    menu->addSeparator();
    addChoice(menu, "Keep the photo's shape", current.keepShape,
              [&session] { session.edit([](Scene& scene) { scene.run.inputSize.keepShape ^= true; }); });
}

/// Where the bar is short of room, its buttons keep only their icons.
class TopBarFrame : public QFrame {
public:
    void shortenBelow(int width, QPushButton* button) { m_labels.push_back({button, button->text(), width}); }

    /// What a tab that comes and goes takes of the room.
    void setExtraWidth(int width)
    {
        if (std::exchange(m_extra, width) != width)
            resizeEvent(nullptr);
    }

protected:
    void resizeEvent(QResizeEvent*) override
    {
        for (const Label& label : m_labels) {
            label.button->setText(width() < label.needs + m_extra ? QString() : label.text);
            label.button->setIconSize({width() < label.needs + m_extra ? 16 : 20, 16});
        }
    }

private:
    struct Label {
        QPushButton* button;
        QString text;
        int needs;
    };

    std::vector<Label> m_labels;
    int m_extra = 0;
};

} // namespace

QFrame* makeTopBar(Session& session, const Actions& actions, QMenu* mainMenu)
{
    auto* model = new DropButton;
    model->setObjectName("model");
    model->setMaximumWidth(200);
    QObject::connect(model, &QPushButton::clicked, actions["models"], &QAction::trigger);
    auto* size = new DropButton("drop", [&session](QMenu* menu) { fillInputSizes(menu, session); });
    size->setObjectName("inputSize");
    size->setToolTip("The size of the model's input");

    QList<QWidget*> tabs;
    for (const PageInfo& page : pages())
        tabs << makeActionButton(actions["page " + page.title], "tab", page.title);
    QWidget* tabRow = holding(makeRow(tabs, 0));
    QLabel* name = makeLabel("Vitrine", 15, QFont::DemiBold);

    QPushButton* menu = makeButton({}, "tool", "list");
    menu->setAccessibleName("Menu");
    menu->setToolTip("Menu");
    menu->setMenu(mainMenu);
    QPushButton* light = makeActionButton(actions["theme"], "tool");
    QPushButton* share = makeActionButton(actions["export"], "main", "Export");

    QPushButton* open = makeActionButton(actions["open"], "", "Open");
    QPushButton* add = makeActionButton(actions["add slide"], "left half", "Add to lesson");
    QWidget* lesson = holding(makeRow({add, makeActionButton(actions["slides"], "right half")}, 1, {4, 0, 4, 0}));

    auto* bar = new TopBarFrame;
    bar->setObjectName("topBar");
    bar->setFixedHeight(52);
    bar->setMinimumWidth(980);
    bar->shortenBelow(1240, open);
    bar->shortenBelow(1200, add);
    bar->shortenBelow(1100, share);
    QHBoxLayout* row =
        makeRow({holding(makeRow({open, model, size, stretch}, 6)), name, tabRow,
                 holding(makeRow({stretch, light, makeActionButton(actions["help"], "tool"), menu, lesson, share}, 2))},
                0, {24, 0, 20, 0});
    row->setStretch(0, 1);
    row->setStretch(3, 1);
    bar->setLayout(row);

    const auto refresh = [=, &session] {
        const bool hasPhoto = !session.scene().run.photo.isEmpty();
        name->setVisible(!hasPhoto);
        tabRow->setVisible(hasPhoto);
        tabs.back()->setVisible(!session.folder().isEmpty() || session.page() == Page::Folder);
        bar->setExtraWidth(tabs.back()->isVisibleTo(tabRow) ? tabs.back()->sizeHint().width() : 0);
        lesson->setVisible(hasPhoto);
        share->setVisible(hasPhoto);
        const QString classes = session.scene().run.classes;
        model->setLabel(modelTitle(session.scene().run.model), classes.isEmpty() ? "Model" : "Taught");
        model->setToolTip(classes.isEmpty()
                              ? "Choose a model"
                              : tipText("With the taught classes “" + QFileInfo(classes).completeBaseName() + "”"));
        const auto run = session.rendered().run;
        size->setVisible(run != nullptr);
        if (const Size input = run ? run->geometry.input : Size(); run)
            size->setLabel(input.width == input.height ? QString("%1 px").arg(input.width)
                                                       : QString("%1×%2").arg(input.width).arg(input.height));
    };
    const auto retheme = [=, &session] { light->setIcon(icon(session.preferences().isDark() ? "sun" : "moon")); };
    QObject::connect(&session, &Session::sceneChanged, bar, refresh);
    QObject::connect(&session, &Session::renderedChanged, bar, refresh);
    QObject::connect(&session.preferences(), &Preferences::themeChanged, bar, retheme);
    refresh();
    retheme();
    return bar;
}

} // namespace vitrine
