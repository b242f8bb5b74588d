#include "gui/window/dialogs/GridDialog.h"

#include "gui/engine/models/Catalog.h"
#include "gui/engine/scene/SettingText.h"
#include "gui/views/grid/GridCells.h"
#include "gui/window/widgets/Widgets.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QListWidget>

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
    : QDialog(parent), m_session(session), m_builder(builder), m_columns(makeColumn({}, 4)), m_photos(new QListWidget)
{
    setWindowTitle("Figure grid");
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* add = makeButton("Add the view on screen", "", "plus-lg");
    connect(add, &QPushButton::clicked, &builder, &GridBuilder::addView);
    m_photos->setAccessibleName("Photos");
    m_photos->setFont(typeface(14));
    m_photos->setIconSize({32, 24});
    m_photos->setFixedWidth(400);
    m_photos->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_photos, &QListWidget::itemChanged, this, &GridDialog::choosePhotos);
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
         makeLabel("Choose a view, class, head or model in the window to add it.", 13, QFont::Normal, "muted"),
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
    connect(&session, &Session::photosChanged, this, follow, Qt::QueuedConnection);
    follow();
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
    const QSignalBlocker quiet(m_photos);
    const QStringList rows = m_builder.grid().rowPhotos();
    QStringList paths = m_session.photoPaths() + rows;
    paths.removeDuplicates();
    while (m_photos->count() > paths.size())
        delete m_photos->takeItem(m_photos->count() - 1);
    for (int index = 0; index < paths.size(); ++index) {
        QListWidgetItem* item = index < m_photos->count() ? m_photos->item(index) : new QListWidgetItem(m_photos);
        if (item->data(Qt::UserRole) != paths[index]) {
            item->setData(Qt::UserRole, paths[index]);
            item->setText(photoTitle(paths[index]));
            item->setIcon(index < int(m_session.photos().size())
                              ? QPixmap::fromImage(m_session.photos()[index].thumbnail)
                              : QPixmap());
        }
        const bool isRow = rows.contains(paths[index]);
        item->setCheckState(isRow ? Qt::Checked : Qt::Unchecked);
        item->setFlags(Qt::ItemIsUserCheckable |
                       (isRow || rows.size() < maximumRows ? Qt::ItemIsEnabled : Qt::NoItemFlags));
    }
    m_photos->setFixedHeight(std::min(m_photos->count(), 6) * m_photos->sizeHintForRow(0));
}

void GridDialog::choosePhotos()
{
    QStringList chosen;
    for (int index = 0; index < m_photos->count(); ++index)
        if (m_photos->item(index)->checkState() == Qt::Checked)
            chosen << m_photos->item(index)->data(Qt::UserRole).toString();
    if (chosen.isEmpty())
        emit m_session.notice("A grid needs a photo");
    else
        m_builder.edit([&](FigureSpec& figure) { figure.rows = chosen; });
    QMetaObject::invokeMethod(this, &GridDialog::followPhotos, Qt::QueuedConnection); // It may delete this item.
}

} // namespace vitrine
