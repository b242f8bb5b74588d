#include "gui/window/lessons/SlideList.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QDropEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTimer>

namespace vitrine {
namespace {

class SlideRow : public QStyledItemDelegate {
public:
    SlideRow(const LessonEditor& editor, const SlidePrefetcher& prefetcher, QObject* parent)
        : QStyledItemDelegate(parent), m_editor(editor), m_prefetcher(prefetcher)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {100, 64}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (index.row() >= m_editor.count())
            return;
        const Slide& slide = m_editor.lesson().slides[index.row()];
        const QRectF row = option.rect.adjusted(0, 1, 0, -1);
        const bool isCurrent = index.row() == m_editor.current();
        Figure figure;
        if (isCurrent || option.state & QStyle::State_MouseOver)
            figure.box(row, 6, isCurrent ? theme().tint : theme().field,
                       isCurrent && option.widget->hasFocus() ? theme().accent : QColor(), 2);
        figure.text({row.left() + 14, row.center().y()}, QString::number(index.row() + 1), {13, theme().muted},
                    Align::Centre);
        const QRectF picture(row.left() + 27, row.top() + 7, 85, 48);
        const QImage thumbnail = m_prefetcher.thumbnail(slide);
        if (!thumbnail.isNull())
            figure.add(Picture{picture, 4, {{thumbnail, picture, Picture::Kind::Photo}}});
        figure.box(picture, 4, thumbnail.isNull() ? theme().field : QColor(), theme().line);
        if (slide.hidden != HiddenPart::None)
            figure.chip(picture.bottomRight() - QPointF(3, 3), "?", {12, theme().onAccent, QFont::DemiBold},
                        theme().accent, Qt::BottomRightCorner);
        if (isCurrent && m_prefetcher.change() != SlidePrefetcher::Change::None)
            figure.box({row.left() + 10.5, row.center().y() + 12, 7, 7}, 3.5, theme().accent);

        const TextStyle style{13, slide.title.isEmpty() ? theme().muted : theme().text};
        const QStringList lines =
            wrapped(slide.title.isEmpty() ? "No title" : slide.title, style, row.right() - picture.right() - 12, 3);
        for (int i = 0; i < lines.size(); ++i)
            figure.text({picture.right() + 8, row.center().y() + 17 * (i - double(lines.size() - 1) / 2)}, lines[i],
                        style);
        painter->save();
        paintFigure(*painter, figure);
        painter->restore();
    }

private:
    const LessonEditor& m_editor;
    const SlidePrefetcher& m_prefetcher;
};

} // namespace

SlideList::SlideList(Lessons& lessons) : m_lessons(lessons), m_editor(lessons.editor())
{
    setAccessibleName("Slides");
    setItemDelegate(new SlideRow(m_editor, lessons.prefetcher(), this));
    setDragDropMode(InternalMove);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setUniformItemSizes(true);
    setMinimumHeight(64);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::clicked, this, [this](const QModelIndex& index) { m_lessons.goTo(index.row()); });
    connect(&m_editor, &LessonEditor::changed, this, &SlideList::refresh);
    connect(&lessons, &Lessons::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&lessons.prefetcher(), &SlidePrefetcher::thumbnailsChanged, viewport(), qOverload<>(&QWidget::update));
    refresh();
}

void SlideList::refresh()
{
    while (count() > m_editor.count())
        delete takeItem(count() - 1);
    for (int i = 0; i < m_editor.count(); ++i) {
        if (i == count())
            addItem(QString());
        item(i)->setText(m_editor.lesson().slides[i].title);
        item(i)->setToolTip(tipText(m_editor.lesson().slides[i].title));
    }
    setCurrentRow(m_editor.current());
    viewport()->update();
}

std::function<void()> SlideList::actionFor(const QKeyEvent& key)
{
    const Qt::KeyboardModifiers modifiers = key.modifiers() & ~Qt::KeypadModifier;
    const int now = m_editor.current();
    const int last = m_editor.count() - 1;
    const QHash<int, int> targets{{Qt::Key_Up, now - 1}, {Qt::Key_Down, now + 1}, {Qt::Key_Home, 0},
                                  {Qt::Key_End, last},   {Qt::Key_Return, now},   {Qt::Key_Space, now}};
    const int target = targets.value(key.key());
    if (targets.contains(key.key()) && modifiers == Qt::NoModifier)
        return [=, this] { m_lessons.goTo(target); };
    if (targets.contains(key.key()) && modifiers == Qt::ControlModifier)
        return [=, this] { m_lessons.moveSlide(now, target); };
    if (key.key() == Qt::Key_Delete)
        return [this] { m_lessons.removeSlide(); };
    return {};
}

bool SlideList::event(QEvent* event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize) // A presentation may have moved on meanwhile.
        QTimer::singleShot(0, this, [this] { scrollTo(currentIndex()); });
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QListWidget::event(event);
    // Other keys are the window's: the list's own search would move its selection behind the editor's back.
    const auto action = actionFor(*static_cast<QKeyEvent*>(event));
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Tab || key == Qt::Key_Backtab)
        return QListWidget::event(event);
    event->setAccepted(bool(action));
    if (action && event->type() == QEvent::KeyPress)
        action();
    return bool(action);
}

void SlideList::mousePressEvent(QMouseEvent* event)
{
    QListWidget::mousePressEvent(event);
    m_pressedRow = currentRow();
}

void SlideList::dropEvent(QDropEvent* event)
{
    const QPoint point = event->position().toPoint();
    const QModelIndex over = indexAt(point);
    const int gap = over.isValid() ? over.row() + (point.y() > visualRect(over).center().y() ? 1 : 0) : count();
    m_lessons.moveSlide(m_pressedRow, gap > m_pressedRow ? gap - 1 : gap);
    event->setDropAction(Qt::IgnoreAction); // The list follows the editor, and must move no rows of its own.
    event->accept();
    stopAutoScroll();
    setState(NoState);
}

} // namespace vitrine
