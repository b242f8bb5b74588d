#include "gui/window/dialogs/ClassSearch.h"

#include "gui/engine/models/ClassNames.h"
#include "gui/window/widgets/Widgets.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>

namespace vitrine {
namespace {

/// Typing goes on while the arrows move through the list.
class SearchField : public QLineEdit {
public:
    explicit SearchField(QListWidget* list) : m_list(list) {}

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
            m_list->setCurrentRow(
                std::clamp(m_list->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1), 0, m_list->count() - 1));
        else
            QLineEdit::keyPressEvent(event);
    }

private:
    QListWidget* m_list;
};

} // namespace

void showClassSearch(Session& session, int slot, QPoint position, QWidget* parent)
{
    const auto run = session.rendered().run;
    if (!run || run->scores.empty())
        return;
    auto* list = new QListWidget;
    list->setFocusPolicy(Qt::NoFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* search = new SearchField(list);
    search->setPlaceholderText(
        QString("Search %1 classes for %2").arg(countText(run->shape().classes), slot == 0 ? "A" : "B"));
    auto* popup = new QFrame(parent, Qt::Popup);
    popup->setObjectName("popup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setLayout(makeColumn({search, list}, 6, {8, 8, 8, 8}));

    const auto fill = [=](const QString& text) {
        std::vector<int> order = text.trimmed().isEmpty() ? run->classOrder() : classesLike(*run->labels, text);
        order.resize(std::min<std::size_t>(order.size(), 100));
        list->clear();
        for (const int index : order) {
            auto* item = new QListWidgetItem(classScoreText(run->scores[index], run->shape().scoring) + "   " +
                                                 printable(run->labels->full[index]),
                                             list);
            item->setData(Qt::UserRole, index);
        }
        list->setCurrentRow(0);
    };
    const auto choose = [=, &session] {
        session.chooseClass(slot, list->currentItem()->data(Qt::UserRole).toInt());
        popup->close();
    };
    fill({});
    QObject::connect(search, &QLineEdit::textChanged, list, fill);
    QObject::connect(search, &QLineEdit::returnPressed, list, choose);
    QObject::connect(list, &QListWidget::itemClicked, list, choose);
    popup->setGeometry({position, QSize(340, 330)});
    popup->show();
    search->setFocus();
}

} // namespace vitrine
