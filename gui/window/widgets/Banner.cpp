#include "gui/window/widgets/Banner.h"

#include "gui/draw/Type.h"
#include "gui/window/widgets/Style.h"

namespace vitrine {

Banner::Banner(Tone tone)
{
    QPushButton* sign = makeButton({}, "tool");
    sign->setIcon(icon("exclamation-triangle", tone == Tone::Problem ? &Theme::error : &Theme::accent));
    sign->setAttribute(Qt::WA_TransparentForMouseEvents);
    sign->setFocusPolicy(Qt::NoFocus);
    QPushButton* close = makeButton({}, "tool", "x-lg");
    close->setAccessibleName("Dismiss");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setFocusPolicy(Qt::NoFocus);

    auto* frame = new QFrame;
    frame->setObjectName(tone == Tone::Problem ? "banner" : "offer");
    QHBoxLayout* row = makeRow({sign, m_text, m_remedy, close}, 8, {6, 6, 6, 6});
    row->setStretchFactor(m_text, 1);
    frame->setLayout(row);
    setLayout(makeColumn({frame}, 0, {24, 12, 24, 0}));
    hide();

    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    connect(close, &QPushButton::clicked, this, &Banner::dismissed);
    connect(m_remedy, &QPushButton::clicked, this, [=, this] {
        if (tone == Tone::Problem) // A notice stays until what it is about has changed.
            hide();
        m_action->trigger();
    });
}

void Banner::showMessage(const QString& text, QAction* remedy)
{
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        if (line.size() > 600)
            line = line.left(300) + "…" + line.right(300);
    constexpr int mostLines = 5;
    m_text->setText(lines.mid(0, mostLines).join('\n') + (lines.size() > mostLines ? "\n…" : ""));
    m_action = remedy;
    m_remedy->setVisible(remedy != nullptr);
    if (remedy)
        m_remedy->setText(remedy->text());
    show();
}

Toast::Toast(QWidget* parent) : QLabel(parent)
{
    setObjectName("toast");
    setTextFormat(Qt::PlainText);
    setFont(typeface(14, QFont::Medium));
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &QWidget::hide);
}

void Toast::showMessage(const QString& text)
{
    setText(fontMetrics().elidedText(text, Qt::ElideMiddle, parentWidget()->width() - 120));
    adjustSize();
    move((parentWidget()->width() - width()) / 2, parentWidget()->height() - height() - 88);
    show();
    raise();
    m_timer.start(2500);
}

} // namespace vitrine
