#include "gui/window/panels/TermLabel.h"

#include "gui/window/dialogs/GlossaryDialog.h"
#include "gui/window/panels/PanelParts.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QHelpEvent>
#include <QPainter>
#include <QTextBlock>
#include <QToolTip>

#include <cmath>

namespace vitrine {
namespace {

constexpr int termLabelWidth = panelWidth - 2 * panelMargin;
constexpr QMarginsF hintPadding(10, 7, 10, 8);

QTextCharFormat formatOf(TermLabel::Paragraph::Kind kind)
{
    using enum TermLabel::Paragraph::Kind;
    QTextCharFormat format;
    format.setFont(kind == Title      ? typeface(19, QFont::DemiBold)
                   : kind == Overline ? typeface(13, QFont::Medium)
                                      : typeface(kind == Source ? 13 : 14));
    format.setForeground(kind == Muted || kind == Overline || kind == Source ? theme().muted : theme().text);
    return format;
}

QTextBlockFormat blockOf(TermLabel::Paragraph::Kind kind)
{
    using enum TermLabel::Paragraph::Kind;
    QTextBlockFormat block;
    block.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
    block.setBottomMargin(kind == Overline ? 2 : 6);
    if (kind == Hint) {
        block.setLeftMargin(hintPadding.left());
        block.setRightMargin(hintPadding.right());
        block.setTopMargin(hintPadding.top() + 8);
        block.setBottomMargin(hintPadding.bottom() + 6);
    }
    return block;
}

} // namespace

TermLabel::TermLabel(const Session& session, const std::function<std::vector<Paragraph>()>& paragraphs)
{
    setMouseTracking(true);
    m_document.setDocumentMargin(0);
    m_document.setUndoRedoEnabled(false);
    connect(&session, &Session::renderedChanged, this, [=, this] {
        // Most new figures leave the words as they were.
        if (std::vector<Paragraph> next = paragraphs(); next != m_paragraphs || m_theme != &theme()) {
            m_paragraphs = std::move(next);
            rebuild();
        }
    });
}

void TermLabel::rebuild()
{
    using enum Paragraph::Kind;
    m_theme = &theme();
    m_document.clear();
    m_links.clear();
    m_hintBlock = -1;
    QTextCursor cursor(&m_document);
    const auto link = [&](const QString& words, const GlossaryEntry* entry, QTextCharFormat format) {
        format.setAnchor(true);
        format.setAnchorHref(QString::number(m_links.size()));
        format.setUnderlineStyle(QTextCharFormat::DotLine);
        format.setUnderlineColor(theme().accent);
        cursor.insertText(words, format);
        m_links.push_back(entry);
    };
    for (const auto& [words, kind, defines] : m_paragraphs) {
        if (words.isEmpty() || (kind == Source && !paperOf(words)))
            continue;
        if (cursor.atStart())
            cursor.setBlockFormat(blockOf(kind));
        else
            cursor.insertBlock(blockOf(kind));
        const QTextCharFormat plain = formatOf(kind);
        QTextCharFormat bold = plain;
        bold.setFontWeight(QFont::DemiBold);
        if (kind == Source) {
            cursor.insertText("After ", plain);
            link(paperOf(words)->name, paperOf(words), plain);
            continue;
        }
        if (kind == Hint) {
            m_hintBlock = cursor.blockNumber();
            QTextCharFormat lead = bold;
            lead.setForeground(theme().accent);
            cursor.insertText("Try it. ", lead);
        }
        const QString text = printable(words);
        qsizetype done = 0;
        for (const TermUse& use : kind == Title ? std::vector<TermUse>() : termsIn(text)) {
            if (std::ranges::count(m_links, use.term) > 0)
                continue;
            cursor.insertText(text.mid(done, use.start - done), plain);
            link(text.mid(use.start, use.length), use.term, std::ranges::count(defines, use.term) > 0 ? bold : plain);
            done = use.start + use.length;
        }
        cursor.insertText(text.mid(done), plain);
    }
    setAccessibleDescription(m_document.toPlainText());
    fitHeight();
    update();
}

void TermLabel::fitHeight()
{
    m_document.setTextWidth(std::min(width(), termLabelWidth));
    setFixedHeight(sizeHint().height());
}

QSize TermLabel::sizeHint() const
{
    return {termLabelWidth, int(std::ceil(m_document.size().height()))};
}

const GlossaryEntry* TermLabel::entryAt(QPointF point) const
{
    const QString anchor = m_document.documentLayout()->anchorAt(point);
    return anchor.isEmpty() ? nullptr : m_links[anchor.toInt()];
}

bool TermLabel::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const GlossaryEntry* entry = entryAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       entry ? tipText(wrapped(entry->meaning, {14}, 340, 12).join('\n')) : QString(), this);
    return true;
}

void TermLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_hintBlock >= 0) {
        const QRectF words = m_document.documentLayout()->blockBoundingRect(m_document.findBlockByNumber(m_hintBlock));
        QPainterPath card;
        card.addRoundedRect(QRectF(0, words.top() - hintPadding.top(), m_document.textWidth(),
                                   words.height() + hintPadding.top() + hintPadding.bottom()),
                            10, 10);
        painter.fillPath(card, theme().tint);
    }
    m_document.drawContents(&painter);
}

void TermLabel::mouseMoveEvent(QMouseEvent* event)
{
    setCursor(entryAt(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void TermLabel::mouseReleaseEvent(QMouseEvent* event)
{
    if (const GlossaryEntry* entry = entryAt(event->position()); entry && event->button() == Qt::LeftButton)
        showGlossary(window(), entry);
}

TermLabel* makeCaptionLabel(const Session& session)
{
    return new TermLabel(session, [&session] {
        using enum TermLabel::Paragraph::Kind;
        const RenderedFigure& rendered = session.rendered();
        if (rendered.view && rendered.view->accepts(setting::lines))
            return std::vector<TermLabel::Paragraph>{
                {"A lesson's text slide. Double-click it in the list to edit it."}};
        const bool isDrawn = rendered.view && rendered.whyUnavailable.isEmpty();
        return std::vector<TermLabel::Paragraph>{{rendered.caption.shows},
                                                 {rendered.caption.caveat, Muted},
                                                 {isDrawn ? rendered.view->name() : QString(), Source}};
    });
}

} // namespace vitrine
