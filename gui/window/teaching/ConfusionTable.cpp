#include "gui/window/teaching/ConfusionTable.h"

#include "gui/draw/Type.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace vitrine {

class ConfusionModel : public QAbstractTableModel {
public:
    static constexpr int shareRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    void setResult(const std::shared_ptr<const TeachingResult>& result)
    {
        beginResetModel();
        m_result = result;
        endResetModel();
    }

    int rowCount(const QModelIndex& = {}) const override { return m_result ? int(m_result->confusion.rows()) : 0; }
    int columnCount(const QModelIndex& = {}) const override { return rowCount(); }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        const QString name = m_result ? m_result->classes.labels.value(section) : QString();
        return role == Qt::DisplayRole ? printable(name) : role == Qt::ToolTipRole ? tipText(name) : QVariant();
    }

    QVariant data(const QModelIndex& cell, int role) const override
    {
        const int count = m_result->confusion(cell.row(), cell.column());
        if (role == Qt::DisplayRole)
            return count;
        if (role == shareRole)
            return count == 0 ? 0 : double(count) / m_result->confusion.row(cell.row()).sum();
        const QStringList& names = m_result->classes.labels;
        const QString words = QString("%1 of “%2” taken for “%3”")
                                  .arg(countText(count, "photo", "photos"), names[cell.row()], names[cell.column()]);
        return role == Qt::AccessibleTextRole ? words : role == Qt::ToolTipRole ? tipText(words) : QVariant();
    }

private:
    std::shared_ptr<const TeachingResult> m_result;
};

namespace {

class ConfusionCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override
    {
        const int count = cell.data().toInt();
        const double share = cell.data(ConfusionModel::shareRole).toDouble();
        // Neither light nor dark digits can be read on the middle strengths, so those are passed over.
        const bool isStrong = share > 0.6;
        const QColor colour = cell.row() == cell.column() ? theme().accent : theme().error;
        const QRectF tile = QRectF(option.rect).adjusted(1, 1, -1, -1);
        painter->save();
        painter->fillRect(option.rect, theme().panel); // Over the style's own mark of the selection.
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(count == 0 ? withAlpha(theme().field, 0.6)
                                     : withAlpha(colour, isStrong ? 0.6 + 0.4 * share : 0.14 + 0.45 * share));
        painter->drawRoundedRect(tile, 4, 4);
        if (option.state & QStyle::State_Selected) {
            const double width = option.state & QStyle::State_HasFocus ? 3 : 1.5;
            painter->setPen(QPen(theme().text, width));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(tile.adjusted(width / 2, width / 2, -width / 2, -width / 2), 3, 3);
        }
        painter->setFont(typeface(tile.height() > 56 ? 20 : 13, QFont::Medium));
        painter->setPen(isStrong ? theme().onAccent : theme().text);
        if (count > 0)
            painter->drawText(tile, Qt::AlignCenter, QString::number(count));
        painter->restore();
    }
};

class ConfusionHeader : public QHeaderView {
public:
    explicit ConfusionHeader(Qt::Orientation orientation) : QHeaderView(orientation)
    {
        setSectionResizeMode(Fixed);
        setMinimumSectionSize(1);
    }

    /// What the longest name needs, within reason.
    int reach() const
    {
        double widest = 0;
        for (int i = 0; i < count(); ++i)
            widest = std::max(widest, textWidth(name(i), {13, {}, QFont::DemiBold}));
        return std::min(int(widest) + 12, 104);
    }

    bool isTurned = false;

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        const QModelIndex current = selectionModel()->currentIndex();
        const bool isRow = orientation() == Qt::Vertical;
        const bool isCurrent = section == (isRow ? current.row() : current.column());
        const TextStyle style{13, {}, isCurrent ? QFont::DemiBold : QFont::Normal};
        painter->fillRect(rect, theme().panel);
        painter->setFont(typeface(13, style.weight));
        painter->setPen(isCurrent ? theme().text : theme().muted);
        QRect room = rect.adjusted(0, 0, isRow ? -8 : 0, 0);
        if (isTurned) {
            painter->translate(rect.left(), rect.bottom());
            painter->rotate(-90);
            room = {6, 0, rect.height() - 6, rect.width()};
        }
        const Qt::Alignment side = isRow ? Qt::AlignRight : isTurned ? Qt::AlignLeft : Qt::AlignHCenter;
        painter->drawText(room, int(side | Qt::AlignVCenter), elided(name(section), style, room.width()));
    }

private:
    QString name(int section) const { return model()->headerData(section, orientation()).toString(); }
};

} // namespace

ConfusionTable::ConfusionTable() : m_model(new ConfusionModel(this))
{
    setObjectName("confusion");
    setAccessibleName("Confusion matrix: a row for each true class, a column for each guess");
    setHorizontalHeader(new ConfusionHeader(Qt::Horizontal));
    setVerticalHeader(new ConfusionHeader(Qt::Vertical));
    setModel(m_model);
    setItemDelegate(new ConfusionCell(this));
    setStyleSheet("QTableView, QHeaderView, QTableCornerButton::section { background: transparent; border: 0; }");
    setShowGrid(false);
    setCornerButtonEnabled(false);
    setTabKeyNavigation(false);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerPixel);
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this] {
        horizontalHeader()->viewport()->update();
        verticalHeader()->viewport()->update();
    });
}

void ConfusionTable::setResult(const std::shared_ptr<const TeachingResult>& result)
{
    m_model->setResult(result);
    fitCells();
}

void ConfusionTable::resizeEvent(QResizeEvent* event)
{
    fitCells();
    QTableView::resizeEvent(event);
}

void ConfusionTable::fitCells()
{
    auto* columns = static_cast<ConfusionHeader*>(horizontalHeader());
    const int classes = std::max(1, m_model->rowCount());
    const int reach = columns->reach();
    const int across = std::clamp((width() - reach - 12) / classes, 30, 120);
    columns->isTurned = across < reach - 8;
    const int top = columns->isTurned ? reach : 28;
    columns->setFixedHeight(top);
    columns->setDefaultSectionSize(across);
    verticalHeader()->setFixedWidth(reach);
    verticalHeader()->setDefaultSectionSize(std::clamp((height() - top - 2) / classes, 22, across));
}

} // namespace vitrine
