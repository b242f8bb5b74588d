#include "gui/window/dialogs/GridDialog.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/scene/SettingText.h"
#include "gui/views/grid/GridCells.h"
#include "gui/window/widgets/Widgets.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QScrollArea>

namespace vitrine {
namespace {

/// "Attention, DINOv2-S/14, layer 4"
QString describeColumn(const GridColumn& column, const Scene& grid)
{
    QStringList parts{columnTitle(column)};
    if (!column.isInput())
        parts << modelTitle(grid.cell(grid.run.photo, column).run.model);
    for (const auto& [flag, text] : column.settings)
        if (flag != setting::model.flag && !text.isEmpty())
            parts << flag + ' ' + valuesOf(text).join(' ');
    return parts.join(", ");
}

} // namespace

GridDialog::GridDialog(Session& session, GridBuilder& builder, QWidget* parent)
    : QDialog(parent), m_session(session), m_builder(builder), m_columns(makeColumn({}, 4)), m_photos(new QScrollArea)
{
    setWindowTitle("Figure grid");
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* add = makeButton("Add the view on screen", "", "plus-lg");
    connect(add, &QPushButton::clicked, &builder, &GridBuilder::addView);
    m_photos->setFrameShape(QFrame::NoFrame);
    m_photos->setFixedWidth(420);
    m_photos->setWidgetResizable(true);
    m_photos->setFocusPolicy(Qt::NoFocus);
    m_photos->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* shares = new QCheckBox("Maps of one kind share a colour scale");
    shares->setFont(typeface(14));
    connect(shares, &QCheckBox::clicked, this,
            [this](bool on) { m_builder.edit([&](FigureSpec& figure) { figure.sharedScale = on; }); });
    QPushButton* end = makeButton("End the grid");
    connect(end, &QPushButton::clicked, &builder, &GridBuilder::end);
    QPushButton* done = makeButton("Done", "main");
    connect(done, &QPushButton::clicked, this, &QDialog::accept);
    for (QPushButton* button : {add, end, done})
        button->setAutoDefault(false);

    setLayout(makeColumn(
        {makeLabel("Columns", 14, QFont::DemiBold), holding(m_columns), add,
         makeLabel("Find the next column in the window. Type over a name to change it.", 13, QFont::Normal, "muted"),
         makeRule(), makeLabel("Photos", 14, QFont::DemiBold), m_photos, makeRule(), shares,
         holding(makeRow({end, stretch, done}, 8, {0, 6, 0, 0}))},
        10, {20, 16, 20, 16}));
    layout()->setSizeConstraint(QLayout::SetFixedSize);

    const auto follow = [=, this] {
        if (!m_builder.exists()) {
            close();
            return;
        }
        followColumns();
        followPhotos();
        add->setEnabled(m_builder.canAddView());
        shares->setChecked(m_builder.grid().figure.sharedScale);
    };
    connect(&builder, &GridBuilder::changed, this, follow, Qt::QueuedConnection);
    connect(&session.photos(), &PhotoList::changed, this, follow, Qt::QueuedConnection);
    follow();
    // Over the side panel, where it hides the least of the grid.
    move(parent->mapToGlobal(QPoint(parent->width() - sizeHint().width() - 8, 140)));
}

QWidget* GridDialog::makeColumnRow(int index)
{
    auto* heading = new QLineEdit(m_listed[index].heading);
    heading->setFont(typeface(14));
    heading->setPlaceholderText(describeColumn(m_listed[index], m_builder.grid()));
    heading->setToolTip(tipText(heading->placeholderText() + ". Type a heading of your own."));
    heading->setAccessibleName(QString("Heading of column %1").arg(index + 1));
    connect(heading, &QLineEdit::textEdited, this, [=, this](const QString& text) {
        m_listed[index].heading = text.simplified(); // So that the row is kept, with its cursor.
        m_builder.edit([&](FigureSpec& figure) { figure.columns[index].heading = text.simplified(); });
    });
    const auto tool = [&](const QString& name, const QString& icon, bool isEnabled,
                          const std::function<void(FigureSpec&)>& change) {
        QPushButton* button = makeButton({}, "tool", icon);
        button->setAccessibleName(name.arg(index + 1));
        button->setToolTip(button->accessibleName());
        button->setAutoDefault(false);
        button->setEnabled(isEnabled);
        connect(button, &QPushButton::clicked, this, [=, this] { m_builder.edit(change); });
        return button;
    };
    const auto swapWith = [index](int other) {
        return [=](FigureSpec& figure) { std::swap(figure.columns[index], figure.columns[other]); };
    };
    return holding(
        makeRow({heading, tool("Move column %1 earlier", "arrow-up", index > 0, swapWith(index - 1)),
                 tool("Move column %1 later", "arrow-down", index + 1 < int(m_listed.size()), swapWith(index + 1)),
                 tool("Remove column %1", "trash3", true,
                      [index](FigureSpec& figure) { figure.columns.erase(figure.columns.begin() + index); })},
                2));
}

void GridDialog::followColumns()
{
    if (std::exchange(m_listed, m_builder.grid().figure.columns) == m_builder.grid().figure.columns)
        return;
    while (const std::unique_ptr<QLayoutItem> item{m_columns->takeAt(0)})
        delete item->widget();
    for (int index = 0; index < int(m_listed.size()); ++index)
        m_columns->addWidget(makeColumnRow(index));
}

void GridDialog::followPhotos()
{
    const QStringList rows = namesOf(m_builder.grid().rowPhotos());
    QStringList paths = m_session.photos().paths() + rows;
    paths.removeDuplicates();
    if (std::exchange(m_paths, paths) != paths) {
        constexpr int rowHeight = 26;
        QList<QWidget*> boxes;
        for (const QString& path : paths) {
            auto* box = new QCheckBox(menuText(photoTitle(path)));
            box->setFont(typeface(14));
            box->setFixedHeight(rowHeight);
            connect(box, &QCheckBox::clicked, this, [=, this](bool isChosen) { choosePhoto(path, isChosen); });
            boxes << box;
        }
        m_photos->setWidget(holding(makeColumn(boxes, 0)));
        m_photos->setFixedHeight(std::min(int(paths.size()), 6) * rowHeight);
    }
    const QList<QCheckBox*> boxes = m_photos->widget()->findChildren<QCheckBox*>();
    for (int index = 0; index < paths.size(); ++index) {
        const bool isRow = rows.contains(paths[index]);
        boxes[index]->setChecked(isRow);
        boxes[index]->setEnabled(isRow ? rows.size() > 1 : rows.size() < maximumRows);
    }
}

void GridDialog::choosePhoto(const QString& path, bool isChosen)
{
    m_builder.edit([&](FigureSpec& figure) {
        QStringList rows = m_paths;
        rows.removeIf([&](const QString& each) { return each == path ? !isChosen : !contains(figure.rows, each); });
        figure.rows = sourcesOf(rows);
    });
}

} // namespace vitrine
