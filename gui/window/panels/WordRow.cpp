#include "gui/window/panels/WordRow.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>
#include <utility>

namespace vitrine {
namespace {

constexpr int wordToolSide = 22;

QPushButton* makeWordTool(const QString& iconName)
{
    QPushButton* button = makeButton({}, "small tool");
    button->setIcon(icon(iconName));
    button->setIconSize({12, 12});
    button->setFocusPolicy(Qt::NoFocus); // The row itself takes the keys.
    return button;
}

} // namespace

WordRow::WordRow() : m_edit(makeWordTool("pen")), m_remove(makeWordTool("x-lg"))
{
    setFixedHeight(rowHeight);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setLayout(makeRow({stretch, m_edit, m_remove}, 0, {0, 1, 0, rowHeight - wordToolSide - 1}));
    m_edit->hide();
    m_edit->setToolTip("Edit this word  (F2)");
    m_remove->setToolTip("Remove this word  (Delete)");
    connect(m_edit, &QAbstractButton::clicked, this, &WordRow::editAsked);
    connect(m_remove, &QAbstractButton::clicked, this, &WordRow::removalAsked);
    connect(this, &QAbstractButton::clicked, this, [this] { emit chosen(m_isShifted ? 1 : 0); });
}

void WordRow::setContent(const Content& content)
{
    if (std::exchange(m_content, content) == content)
        return;
    setAccessibleName(content.word);
    setAccessibleDescription(content.score);
    setToolTip(tipText(content.word + ". Click to explain it; Shift+click compares it with that one."));
    m_edit->setAccessibleName("Edit " + content.word);
    m_remove->setAccessibleName("Remove " + content.word);
    update();
}

void WordRow::paintEvent(QPaintEvent*)
{
    const Theme& colours = theme();
    const TextStyle style{14, colours.text, m_content.leads ? QFont::DemiBold : QFont::Normal};
    const TextStyle small{12, colours.muted};
    constexpr double y = 12;
    const double length = width() - wordToolSide - 2;
    Figure figure;
    if (hasFocus())
        figure.box(rect(), 4, colours.tint);

    // While the pointer is here, the edit button takes the place of the small number.
    double right = m_edit->isVisible() ? length - wordToolSide : length;
    right -= figure.text({right, y}, m_content.score, style, Align::Right) + 8;
    const double chip = m_content.letter.isEmpty() ? 0 : 26;
    if (!m_content.sigmoid.isEmpty() && !m_edit->isVisible()) {
        right = std::min(right, length - 56);
        right -= figure.text({right, y + 0.7}, m_content.sigmoid, small, Align::Right) + 6;
    }
    const double name = figure.text({0, y}, m_content.word, style, Align::Left, right - chip);
    if (chip > 0)
        figure.chip({std::round(name + 6), y - 9.5}, m_content.letter, {12, colours.accent, QFont::DemiBold},
                    colours.tint);

    if (m_content.share) {
        QRectF bar(0, 24, length, 5);
        figure.box(bar, 2.5, colours.field);
        bar.setWidth(std::max(2.0, length * *m_content.share));
        figure.box(bar, std::min(bar.width(), 5.0) / 2, colours.accent);
    }
    QPainter painter(this);
    paintFigure(painter, figure);
}

bool WordRow::event(QEvent* event)
{
    if (event->type() == QEvent::Enter || event->type() == QEvent::Leave)
        m_edit->setVisible(event->type() == QEvent::Enter);
    if (event->type() == QEvent::ShortcutOverride)
        if (const int key = static_cast<QKeyEvent*>(event)->key();
            key == Qt::Key_Delete || key == Qt::Key_F2 || key == Qt::Key_Space || key == Qt::Key_Return) {
            event->accept();
            return true;
        }
    return QAbstractButton::event(event);
}

void WordRow::keyPressEvent(QKeyEvent* event)
{
    m_isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    if (event->key() == Qt::Key_Delete)
        emit removalAsked();
    else if (event->key() == Qt::Key_F2)
        emit editAsked();
    else if (event->key() == Qt::Key_Return)
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

void WordRow::mouseReleaseEvent(QMouseEvent* event)
{
    m_isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    QAbstractButton::mouseReleaseEvent(event);
}

} // namespace vitrine
