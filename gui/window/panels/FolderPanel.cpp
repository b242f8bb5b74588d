#include "gui/window/panels/FolderPanel.h"

#include "gui/window/panels/Controls.h"
#include "gui/window/panels/PanelParts.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {
namespace {

QStringList splitsOf(const Folder& folder)
{
    QStringList names{folder.data.chosen.name};
    for (const Split& split : folder.data.others)
        names << split.name;
    names.sort();
    return names;
}

} // namespace

QWidget* makeFolderPanel(Session& session, const Actions& actions)
{
    QLabel* title = makeLabel({}, 14, QFont::DemiBold);
    title->setMinimumWidth(1);
    QPushButton* close = makeActionButton(actions["close folder"], "tool");
    QLabel* facts = makeParagraph({}, 13, "muted");
    auto* split = new DropButton("drop", [&session](QMenu* menu) {
        const auto folder = session.rendered().folder;
        for (const QString& name : folder ? splitsOf(*folder) : QStringList())
            addChoice(menu, menuText(name), name == folder->data.chosen.name,
                      [=, &session] { session.edit([&](Scene& scene) { scene.figure.split = name; }); });
    });
    QWidget* splitRow = makeLabelledRow("Split", split, 70);
    QPushButton* teach = makeActionButton(actions["teach folder"], "", "Teach these classes…");
    QPushButton* open = makeActionButton(actions["open folder"], "", "Open a folder…");

    QObject::connect(&session, &Session::renderedChanged, title, [=, &session] {
        const auto folder = session.rendered().folder;
        if (!folder)
            return;
        title->setText(elided(printable(folder->title), {14, {}, QFont::DemiBold}, 220));
        const qsizetype labels = folder->labels.size();
        DataSet data = folder->data;
        data.chosen.name.clear(); // The row below names it.
        facts->setText(
            printable(countText(folder->photos.size(), "photo", "photos") +
                      (labels == 0 ? ", without labels. " : " in " + countText(labels, "class", "classes") + ". ") +
                      data.note())
                .trimmed());
        split->setLabel(folder->data.chosen.name);
        splitRow->setVisible(!folder->data.others.empty());
        teach->setVisible(labels > 1);
        open->setVisible(session.folder().isEmpty());
    });
    QWidget* heading = holding(makeRow({title, stretch, close}));
    heading->setFixedHeight(28);
    return makeSection({heading, facts, splitRow, teach, open});
}

} // namespace vitrine
