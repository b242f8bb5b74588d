#include "gui/window/teaching/ResultPanel.h"

#include "gui/draw/Type.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/window/teaching/ConfusionTable.h"
#include "gui/window/teaching/Thumbnails.h"
#include "gui/window/widgets/Style.h"

#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace vitrine {
namespace {

class CellPhotoTile : public QStyledItemDelegate {
public:
    CellPhotoTile(Thumbnails& thumbnails, QObject* parent) : QStyledItemDelegate(parent), m_thumbnails(thumbnails) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {100, 100}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        m_thumbnails.paint(*painter, option.rect.adjusted(4, 4, -4, -4), index.data(Qt::UserRole).toString());
        if (option.state & (QStyle::State_HasFocus | QStyle::State_MouseOver)) {
            painter->setPen(QPen(theme().accent, 2));
            painter->drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 7, 7);
        }
        painter->restore();
    }

private:
    Thumbnails& m_thumbnails;
};

} // namespace

ResultPanel::ResultPanel(Thumbnails& thumbnails) : m_table(new ConfusionTable), m_photos(new QListWidget)
{
    m_accuracy->setObjectName("accuracy");
    m_cell->setFont(typeface(14, QFont::Medium));
    m_photos->setObjectName("cellPhotos");
    m_photos->setAccessibleName("The cell's photos");
    m_photos->setViewMode(QListView::IconMode);
    m_photos->setMovement(QListView::Static);
    m_photos->setResizeMode(QListView::Adjust);
    m_photos->setUniformItemSizes(true);
    m_photos->setItemDelegate(new CellPhotoTile(thumbnails, m_photos));

    QHBoxLayout* heading = makeRow(
        {m_accuracy, holding(makeColumn({makeLabel("Cross-validated accuracy", 14, QFont::Medium), m_detail}, 2))}, 14);
    heading->setStretch(1, 1);
    QVBoxLayout* matrix =
        makeColumn({holding(heading), m_table,
                    makeParagraph("A row is what the photos are; a column is what they were taken for.", 13, "muted")},
                   10);
    matrix->setStretch(1, 1);
    QWidget* side = holding(
        makeColumn({m_cell, m_photos,
                    makeParagraph("Double-click or Enter opens one. Delete takes it out of its class.", 13, "muted")},
                   8));
    side->setFixedWidth(216);
    setLayout(makeRow({holding(matrix), side}, 16));

    connect(&thumbnails, &Thumbnails::arrived, m_photos->viewport(), qOverload<>(&QWidget::update));
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& cell) {
        if (cell.isValid())
            showCell(cell.row(), cell.column());
    });
    connect(m_table, &QTableView::activated, this, [this] {
        if (m_photos->count() == 0)
            return;
        m_photos->setCurrentRow(0);
        m_photos->setFocus();
    });
    auto* reject = new QAction("Take it out of its class", m_photos);
    reject->setShortcut(QKeySequence::Delete);
    reject->setShortcutContext(Qt::WidgetShortcut);
    m_photos->addAction(reject);
    m_photos->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(reject, &QAction::triggered, this, [this] {
        if (const QListWidgetItem* item = m_photos->currentItem())
            emit photoRejected(item->data(Qt::UserRole).toString());
    });
    connect(m_photos, &QListWidget::itemActivated, this,
            [this](const QListWidgetItem* item) { emit photoChosen(item->data(Qt::UserRole).toString()); });
}

void ResultPanel::setResult(const std::shared_ptr<const TeachingResult>& result)
{
    m_result = result;
    m_table->setResult(result);
    const auto accuracy = result->accuracy();
    const qsizetype untested = result->photos.size() - result->tested();
    m_accuracy->setText(accuracy ? QString::number(100 * *accuracy, 'f', 1) + '%' : "–");
    m_detail->setText(
        !accuracy
            ? "A class needs two photos to be tested."
            : QString("%1 of %2 right, each judged by a head that had not seen it.")
                      .arg(countText(result->right()), countText(result->tested())) +
                  (untested > 0 ? " Untested: " + countText(untested, "class", "classes") + " of one photo." : ""));

    // The commonest mistake is the first thing to look at.
    Eigen::MatrixXi mistakes = result->confusion;
    mistakes.diagonal().setZero();
    int truth = 0;
    int guess = 0;
    mistakes.maxCoeff(&truth, &guess);
    m_table->setCurrentIndex(m_table->model()->index(truth, guess));
}

void ResultPanel::showCell(int truth, int guess)
{
    m_photos->clear();
    for (int i = 0; i < m_result->photos.size(); ++i) {
        if (m_result->truths[i] != truth || m_result->guesses[i] != guess)
            continue;
        auto* item = new QListWidgetItem(photoTitle(m_result->photos[i]), m_photos);
        item->setData(Qt::UserRole, m_result->photos[i]);
        item->setToolTip(tipText(item->text()));
    }
    const auto name = [&](int index) { return elided(printable(m_result->classes.labels[index]), {}, 170); };
    m_cell->setText(countText(m_photos->count(), "photo", "photos") + " of “" + name(truth) +
                    (truth == guess ? "”, recognised" : "”, taken for “" + name(guess) + "”"));
}

} // namespace vitrine
