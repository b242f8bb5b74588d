#include "gui/window/presenting/PresenterPane.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QPainter>
#include <QPlainTextEdit>

namespace vitrine {
namespace {

/// What the next key brings, as wide as its height asks for.
class NextSlide : public QWidget {
public:
    NextSlide(const LessonEditor& editor, const SlidePrefetcher& prefetcher)
        : m_editor(editor), m_prefetcher(prefetcher)
    {
        setObjectName("nextSlide");
        connect(&prefetcher, &SlidePrefetcher::changed, this, &NextSlide::refresh);
        connect(&prefetcher, &SlidePrefetcher::thumbnailsChanged, this, &NextSlide::refresh);
        refresh();
    }

protected:
    void resizeEvent(QResizeEvent*) override { setFixedWidth((height() - headingHeight) * 16 / 9); }

    void paintEvent(QPaintEvent*) override
    {
        Figure figure{size(), size() * devicePixelRatio()};
        const double taken = figure.text({0, 9}, "Next", {14, theme().text, QFont::DemiBold}) + 10;
        figure.text({taken, 9}, accessibleDescription(), {14, theme().muted}, Align::Left, width() - taken);
        const QRectF picture = rect().adjusted(0, headingHeight, 0, 0);
        if (m_preview.isNull()) {
            figure.box(picture, 6, theme().stage);
            figure.text(picture.center(), isLast() ? "The end" : "…", {20, theme().muted}, Align::Centre);
        } else {
            figure.add(Picture{picture, 6, {{m_preview, picture, Picture::Kind::Photo}}});
        }
        figure.box(picture, 6, {}, theme().line);
        QPainter painter(this);
        paintFigure(painter, figure);
    }

private:
    static constexpr int headingHeight = 26;

    bool reveals() const { return m_prefetcher.hidden() != HiddenPart::None; }
    bool isLast() const { return !reveals() && m_editor.current() + 1 >= m_editor.count(); }

    void refresh()
    {
        setAccessibleName("Next");
        setAccessibleDescription(reveals()  ? "The reveal"
                                 : isLast() ? "This is the last slide"
                                            : m_editor.lesson().slides[m_editor.current() + 1].title);
        m_preview = m_prefetcher.preview();
        update();
    }

    const LessonEditor& m_editor;
    const SlidePrefetcher& m_prefetcher;
    QImage m_preview;
};

/// A heading, and what to do about it.
std::pair<QString, QString> coverWords(TalkScreens::Privacy privacy)
{
    using Privacy = TalkScreens::Privacy;
    switch (privacy) {
    case Privacy::Unsure:
        return {"Is this your own screen?",
                "Press S to show your notes here. If the audience sees this, press X to swap the screens."};
    case Privacy::Covered: return {"Your notes are covered", "Press S to show them."};
    case Privacy::SameScreen:
        return {"Your notes are covered", "A window has left its screen. Press X to put it back."};
    default: return {};
    }
}

} // namespace

QWidget* makePresenterPane(Presentation& presentation, const LessonEditor& editor, const SlidePrefetcher& prefetcher)
{
    auto* notes = new QPlainTextEdit;
    notes->setObjectName("shownNotes");
    notes->setAccessibleName("Notes");
    notes->setPlaceholderText("This slide has no notes.");
    notes->setReadOnly(true);
    notes->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    notes->setFocusPolicy(Qt::NoFocus);
    notes->setAcceptDrops(false);
    notes->document()->setDocumentMargin(0);
    QLabel* status = makeLabel({}, 14, QFont::Medium, "accent");
    status->setObjectName("talkStatus");
    status->setMinimumWidth(1);
    QWidget* words = holding(
        makeColumn({holding(makeRow({makeLabel("Notes", 14, QFont::DemiBold), status, stretch}, 14)), notes}, 8));
    QHBoxLayout* row = makeRow({words, new NextSlide(editor, prefetcher)}, 24);
    row->setStretch(0, 1);
    QWidget* privateParts = holding(row);

    QLabel* question = makeLabel({}, 20, QFont::DemiBold);
    QLabel* advice = makeParagraph({}, 15, "muted");
    question->setAlignment(Qt::AlignCenter);
    advice->setAlignment(Qt::AlignCenter);
    QWidget* cover = holding(makeColumn({stretch, question, advice, stretch}, 8));

    auto* pane = new QFrame;
    pane->setObjectName("bar");
    pane->setLayout(makeColumn({privateParts, cover}, 0, {24, 14, 24, 16}));
    pane->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    const auto refresh = [=, &presentation, &editor] {
        const bool shows = presentation.showsPrivateParts();
        (shows ? cover : privateParts)->hide();
        (shows ? privateParts : cover)->show();
        notes->setFont(typeface(pane->window()->height() < 900 ? 18 : 22));
        if (const QString text = shows && editor.slide() ? editor.slide()->notes : QString();
            notes->toPlainText() != text)
            notes->setPlainText(text);
        status->setText(presentation.status());
        const auto [heading, remedy] = coverWords(presentation.screens().privacy());
        question->setText(heading);
        advice->setText(remedy);
    };
    QObject::connect(&presentation, &Presentation::controlsChanged, pane, refresh);
    refresh();
    return pane;
}

} // namespace vitrine
