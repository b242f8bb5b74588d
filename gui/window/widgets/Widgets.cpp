#include "gui/window/widgets/Widgets.h"

#include "gui/draw/Type.h"
#include "gui/window/widgets/Style.h"

#include <QPainter>

#include <QLineEdit>
#include <QPlainTextEdit>
#include <cmath>

namespace vitrine {
namespace {

template <typename Layout>
Layout* makeBox(const QList<QWidget*>& widgets, int spacing, const QMargins& margins)
{
    auto* layout = new Layout;
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    for (QWidget* widget : widgets)
        widget ? layout->addWidget(widget) : layout->addStretch(1);
    return layout;
}

void dress(QPushButton* button, const char* kind)
{
    button->setProperty("kind", kind);
    button->setFont(typeface(QByteArray(kind) == "tab" ? 15 : 14, QFont::Medium));
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(false);
    button->setCursor(Qt::PointingHandCursor);
    button->setIconSize({button->text().isEmpty() ? 16 : 20, 16});
}

/// Puts lines into a list of over twelve entries, such as a model's heads or layers: after every four, from the end.
void groupLongLists(QMenu* menu)
{
    QList<QAction*> run;
    for (QAction* action : menu->actions() + QList<QAction*>{nullptr}) {
        if (action && !action->isSeparator()) {
            run << action;
            if (action->menu())
                groupLongLists(action->menu());
            continue;
        }
        for (auto place = run.size() - 4; place > 0 && run.size() > 12; place -= 4)
            menu->insertSeparator(run[place]);
        run.clear();
    }
}

class Badge : public QLabel {
public:
    explicit Badge(const QString& iconName) : m_icon(icon(iconName, &Theme::accent)) {}

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().tint);
        painter.drawEllipse(rect());
        const int inset = width() * 9 / 32;
        m_icon.paint(&painter, rect().adjusted(inset, inset, -inset, -inset));
    }

private:
    QIcon m_icon;
};

} // namespace

QLabel* makeLabel(const QString& text, int size, QFont::Weight weight, const char* tone)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setFont(typeface(size, weight));
    label->setProperty("tone", tone);
    return label;
}

QLabel* makeParagraph(const QString& text, int size, const char* tone)
{
    QLabel* label = makeLabel(text, size, QFont::Normal, tone);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // A long path must not widen the window.
    return label;
}

QLabel* makeBadge(const QString& iconName, int side)
{
    auto* badge = new Badge(iconName);
    badge->setFixedSize(side, side);
    return badge;
}

QFrame* makeRule()
{
    auto* rule = new QFrame;
    rule->setObjectName("rule");
    rule->setFixedHeight(1);
    return rule;
}

QPushButton* makeButton(const QString& text, const char* kind, const QString& iconName)
{
    auto* button = new QPushButton(text);
    dress(button, kind);
    if (!iconName.isEmpty())
        button->setIcon(icon(iconName, QByteArray(kind) == "main"   ? &Theme::onAccent
                                       : QByteArray(kind) == "tool" ? &Theme::muted
                                                                    : &Theme::text));
    return button;
}

QPushButton* makeActionButton(QAction* action, const char* kind, const QString& text)
{
    QPushButton* button = makeButton(text, kind, action->data().toString());
    button->setCheckable(action->isCheckable());
    const auto follow = [=] {
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        button->setAccessibleName(action->iconText());
        button->setToolTip(action->iconText() + (keys.isEmpty() ? "" : "  (" + keys + ')'));
        button->setEnabled(action->isEnabled());
        button->setChecked(action->isChecked());
    };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, [=] {
        action->trigger();
        follow();
    });
    return button;
}

QHBoxLayout* makeRow(const QList<QWidget*>& widgets, int spacing, const QMargins& margins)
{
    return makeBox<QHBoxLayout>(widgets, spacing, margins);
}

QVBoxLayout* makeColumn(const QList<QWidget*>& widgets, int spacing, const QMargins& margins)
{
    return makeBox<QVBoxLayout>(widgets, spacing, margins);
}

QWidget* holding(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QString menuText(QString text)
{
    return printable(std::move(text)).replace("&", "&&");
}

QString tipText(const QString& text)
{
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

QAction* addChoice(QMenu* menu, const QString& text, bool chosen, const std::function<void()>& choose)
{
    QAction* action = menu->addAction(text);
    action->setCheckable(true);
    action->setChecked(chosen);
    // Queued, since the choice may replace the control that owns this menu.
    QObject::connect(action, &QAction::triggered, menu, choose, Qt::QueuedConnection);
    return action;
}

DropButton::DropButton(const char* kind, const std::function<void(QMenu*)>& fill)
{
    dress(this, kind);
    setChevron("chevron-down");
    if (!fill)
        return;
    auto* menu = new QMenu(this);
    setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [=] {
        menu->clear();
        fill(menu);
        groupLongLists(menu);
    });
}

void DropButton::setLabel(const QString& label, const QString& prefix)
{
    if (m_label == printable(label) && m_prefix.trimmed() == prefix)
        return;
    m_label = printable(label);
    m_prefix = prefix.isEmpty() ? prefix : prefix + "  ";
    setAccessibleName(m_prefix + m_label);
    updateGeometry();
    update();
}

void DropButton::setChevron(const QString& iconName)
{
    m_chevron = vitrine::icon(iconName, property("kind") == "link" ? &Theme::accent : &Theme::muted);
    update();
}

bool DropButton::isBoxed() const
{
    return property("kind") == "drop";
}

QSize DropButton::sizeHint() const
{
    const double text = textWidth(m_prefix + m_label, {font().pixelSize(), {}, font().weight()});
    return {int(std::ceil(text)) + (isBoxed() ? 44 : 21), isBoxed() ? 32 : 24};
}

QSize DropButton::minimumSizeHint() const
{
    return sizeHint().boundedTo({80, 32});
}

void DropButton::paintEvent(QPaintEvent* event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    const int inset = isBoxed() ? 12 : 2;
    m_chevron.paint(&painter, width() - inset - 12 + (isBoxed() ? 1 : 2), height() / 2 - 6, 12, 12);

    QRectF room = rect().adjusted(inset, 0, -inset - 16, 0);
    painter.setFont(typeface(font().pixelSize()));
    painter.setPen(theme().muted);
    painter.drawText(room, Qt::AlignVCenter, m_prefix);
    room.setLeft(room.left() + textWidth(m_prefix, {font().pixelSize()}));
    painter.setFont(font());
    painter.setPen(!isEnabled()                 ? theme().edge
                   : isBoxed()                  ? theme().text
                   : property("kind") == "link" ? theme().accent
                                                : theme().muted);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextDontClip,
                     elided(m_label, {font().pixelSize(), {}, font().weight()}, room.width()));
}

Segments::Segments(const QStringList& options, const std::function<void(int)>& chosen)
{
    setObjectName("segments");
    setFixedHeight(32);
    QList<QWidget*> buttons;
    for (const QString& option : options) {
        QPushButton* button = makeButton(option, "segment");
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        connect(button, &QPushButton::clicked, this, [=, this, index = int(buttons.size())] {
            setCurrent(index);
            chosen(index);
        });
        m_buttons << button;
        buttons << button;
    }
    QHBoxLayout* row = makeRow(buttons, 0, {2, 2, 2, 2});
    for (int i = 0; i < buttons.size(); ++i)
        row->setStretch(i, int(textWidth(options[i], {})) + 16);
    setLayout(row);
}

void Segments::setCurrent(int index)
{
    for (int i = 0; i < m_buttons.size(); ++i)
        m_buttons[i]->setChecked(i == index);
}

bool isTextField(const QWidget* widget)
{
    return qobject_cast<const QLineEdit*>(widget) || qobject_cast<const QPlainTextEdit*>(widget);
}

} // namespace vitrine
