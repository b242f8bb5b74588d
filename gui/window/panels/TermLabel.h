#pragma once

#include "gui/views/tour/Glossary.h"
#include "gui/window/state/Session.h"

#include <QTextDocument>
#include <QWidget>

namespace vitrine {

/// Paragraphs for the side panel, in which each glossary term is underlined once and leads to its meaning. The text is
/// never read as markup.
class TermLabel : public QWidget {
public:
    struct Paragraph {
        enum class Kind {
            Plain,
            Muted,
            Overline, ///< Small, over a title.
            Title,
            Hint,  ///< A hint stands on a card, after "Try it".
            Source ///< The text is a view's name, and stands for its paper.
        };

        QString text;
        Kind kind = Kind::Plain;
        std::vector<const GlossaryEntry*> defines; ///< These terms are bold.

        bool operator==(const Paragraph&) const = default;
    };

    /// `paragraphs` is asked again for each new figure.
    TermLabel(const Session& session, const std::function<std::vector<Paragraph>()>& paragraphs);

    QSize sizeHint() const override;
    /// Null where there is no underlined term or paper.
    const GlossaryEntry* entryAt(QPointF point) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override { fitHeight(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void rebuild();
    void fitHeight();

    std::vector<Paragraph> m_paragraphs;
    const Theme* m_theme = nullptr;
    QTextDocument m_document;
    std::vector<const GlossaryEntry*> m_links; ///< An anchor is an index of these.
    int m_hintBlock = -1;
};

/// "What am I seeing?": what the figure shows, what it does not prove, and its paper.
TermLabel* makeCaptionLabel(const Session& session);

} // namespace vitrine
