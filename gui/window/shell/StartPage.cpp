#include "gui/window/shell/StartPage.h"

#include "gui/draw/Painter.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QPainter>

namespace vitrine {
namespace {

/// `image` covers `rect`; `focus` says which part stays where it is too tall, 0 being the top.
Picture covering(const QImage& image, const QRectF& rect, double focus = 0.5)
{
    const QSizeF size = QSizeF(image.size()).scaled(rect.size(), Qt::KeepAspectRatioByExpanding);
    const QPointF corner(rect.center().x() - size.width() / 2, rect.top() - focus * (size.height() - rect.height()));
    return {rect, 6, {{image, {corner, size}, Picture::Kind::Photo}}};
}

void paintOn(QWidget* widget, const Figure& figure)
{
    QPainter painter(widget);
    paintFigure(painter, figure);
}

class SampleCard : public QPushButton {
public:
    explicit SampleCard(const Sample& sample)
        : m_sample(sample), m_image(QImage(photoFile(sample.path())).convertToFormat(QImage::Format_RGB32))
    {
        setAccessibleName(sample.title);
        setToolTip("Photo: " + sample.credit);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setStyleSheet("min-height: 120px; max-height: 192px;");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const bool lit = underMouse() || hasFocus();
        const double bottom = height();
        Figure figure;
        figure.box(rect(), 10, theme().panel, lit ? theme().accent : theme().line, lit ? 2 : 1);
        figure.add(covering(m_image, rect().adjusted(6, 6, -6, -58), m_image.width() > m_image.height() ? 0.5 : 0.08));
        figure.text({12, bottom - 38}, m_sample.title, {15, theme().text, QFont::DemiBold});
        figure.text({12, bottom - 18}, m_sample.hint, {13, theme().muted}, Align::Left, width() - 20);
        paintOn(this, figure);
    }

private:
    Sample m_sample;
    QImage m_image;
};

/// A button that leads to one thing to do, with a line on what that is.
class WayCard : public QPushButton {
public:
    WayCard(QAction* action, const QString& title, QString line) : m_line(std::move(line))
    {
        setAccessibleName(title);
        setAccessibleDescription(m_line);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setStyleSheet("min-height: 56px; max-height: 56px;");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(this, &QPushButton::clicked, action, &QAction::trigger);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        Figure figure;
        figure.box(rect(), 10, theme().tint, underMouse() || hasFocus() ? theme().accent : QColor(), 2);
        figure.text({12, height() / 2.0 - 10}, accessibleName(), {15, theme().text, QFont::DemiBold}, Align::Left,
                    width() - 20);
        figure.text({12, height() / 2.0 + 11}, m_line, {13, theme().text}, Align::Left, width() - 20);
        paintOn(this, figure);
    }

private:
    QString m_line;
};

/// Three steps, pictured with ViT-B/16's own output for the cat. scripts/make-pictures writes the resources.
class Steps : public QWidget {
public:
    Steps() { setFixedHeight(138); }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const double side = std::min(160, (width() - 56) / 3);
        const auto box = [&](int index) { return QRectF(index * (side + 28), 0, side, 107); };
        Figure figure;
        figure.add(covering(m_photo, box(0)));
        for (int i = 1; i < 14; ++i) {
            const QPointF at(qRound(side * i / 14) + 0.5, qRound(box(0).height() * i / 14) + 0.5);
            figure.line({at.x(), 0}, {at.x(), box(0).height()}, withAlpha(Qt::white, 0.55));
            figure.line({0, at.y()}, {side, at.y()}, withAlpha(Qt::white, 0.55));
        }
        figure.add(covering(m_attention, box(1)));
        figure.box(box(2), 6, theme().panel, theme().line);
        for (int i = 0; i < m_classes.size(); ++i) {
            const double share = m_classes[i]["probability"].toDouble();
            const QRectF line = box(2).adjusted(12, 19 + 30 * i, -12, 0);
            const TextStyle style{13, theme().text, i == 0 ? QFont::DemiBold : QFont::Normal};
            figure.text(line.topLeft(), m_classes[i]["label"].toString().section(',', 0, 0), style, Align::Left,
                        line.width() - 32);
            figure.text(line.topRight(), QString("%1%").arg(qRound(100 * share)), style, Align::Right);
            figure.box({line.x(), line.y() + 11, line.width(), 4}, 2, theme().field);
            figure.box({line.x(), line.y() + 11, std::max(2.0, share * line.width()), 4}, 1, theme().accent);
        }
        const QStringList words{"Cut into patches", "Mixed by attention", "Read as a class"};
        for (int i = 0; i < 3; ++i)
            figure.text(box(i).bottomLeft() + QPointF(0, 19), words[i], {14, theme().text, QFont::Medium});
        paintOn(this, figure);
        QPainter painter(this);
        for (int i = 0; i < 2; ++i)
            icon("chevron-right").paint(&painter, int(box(i).right()) + 7, 46, 14, 14);
    }

private:
    QImage m_photo{photoFile(samples()[0].path())};
    QImage m_attention{":/start/attention.jpg"};
    QJsonValue m_result = QJsonDocument::fromJson(readFile(":/start/classes.json", 1 << 20))["results"][0];
    const QJsonArray m_classes = m_result["predictions"].toArray();
};

class DropZone : public QWidget {
protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainterPath outline;
        outline.addRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 10, 10);
        Figure figure;
        figure.add(Shape{outline, theme().panel, theme().accent, 1.6, true});
        paintOn(this, figure);
    }
};

} // namespace

void fillRecent(QMenu* menu, const Session& session, FileOpener& opener)
{
    for (const QString& path : session.preferences().recentFiles())
        QObject::connect(menu->addAction(menuText(
                             menu->fontMetrics().elidedText(QDir::toNativeSeparators(path), Qt::ElideMiddle, 480))),
                         &QAction::triggered, &opener, [path, &opener] { opener.open({path}); });
    if (menu->isEmpty())
        menu->addAction("Nothing yet")->setEnabled(false);
}

QWidget* makeStartPage(Session& session, FileOpener& opener, const Actions& actions)
{
    QVBoxLayout* words =
        makeColumn({makeLabel("Look inside a Vision Transformer", 32, QFont::DemiBold),
                    makeParagraph("A real ViT reads your photo on this computer. See what it predicts, follow its "
                                  "attention, and export figures for your slides.",
                                  16, "muted"),
                    stretch, new Steps},
                   12);

    QPushButton* choose = makeButton("Choose a photo…", "main", "folder2-open");
    QObject::connect(choose, &QPushButton::clicked, actions["open"], &QAction::trigger);
    auto* recent = new DropButton("drop", [&](QMenu* menu) { fillRecent(menu, session, opener); });
    recent->setLabel("Recent");
    const QString paste = actions["paste"]->shortcut().toString(QKeySequence::NativeText);
    auto* zone = new DropZone;
    zone->setLayout(makeColumn(
        {stretch, makeBadge("image", 64),
         holding(makeRow({makeLabel("Drop a photo or a video here", 20, QFont::DemiBold)}, 0, {0, 10, 0, 0})),
         makeLabel("or paste one with " + paste + ". It never leaves this computer.", 14, QFont::Normal, "muted"),
         holding(makeRow({choose, makeActionButton(actions["camera"], "", "Camera"), recent}, 8, {0, 14, 0, 0})),
         stretch}));
    for (QWidget* child : zone->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        zone->layout()->setAlignment(child, Qt::AlignHCenter);
    const auto refresh = [=, &session] { recent->setVisible(!session.preferences().recentFiles().isEmpty()); };
    QObject::connect(&session.photos(), &PhotoList::changed, recent, refresh);
    refresh();

    QList<QWidget*> cards;
    for (const Sample& sample : samples()) {
        auto* card = new SampleCard(sample);
        QObject::connect(card, &QPushButton::clicked, &opener, [&] { opener.open({sample.path()}); });
        cards << card;
    }

    const QList<QWidget*> ways{
        new WayCard(actions[sampleLesson], "Take the lesson", "“" + lessonTitle(sampleLesson) + "”, slide by slide"),
        new WayCard(actions["words"], "Ask in your own words", "Type a word, and see where it is"),
        new WayCard(actions["learn"], "Watch a ViT learn", "Which quarter is the ball in?"),
        new WayCard(actions["teach"], "Teach it your own classes", "From a few photos of each")};
    auto* moreLessons = new DropButton("drop", [&](QMenu* menu) {
        for (const QString& path : shippedLessons().mid(1))
            QObject::connect(menu->addAction(lessonTitle(path)), &QAction::triggered, actions[path], &QAction::trigger);
    });
    moreLessons->setLabel("More lessons");

    QHBoxLayout* halves = makeRow({holding(words), zone}, 56);
    halves->setStretch(0, 1);
    halves->setStretch(1, 1);
    QWidget* top = holding(halves);
    top->setFixedHeight(250);
    QWidget* content = holding(
        makeColumn({top, holding(makeRow(ways, 16, {0, 8, 0, 0})),
                    holding(makeRow({makeLabel("Or start with a sample", 15, QFont::DemiBold), stretch, moreLessons})),
                    holding(makeRow(cards, 16))},
                   12));
    content->setMaximumSize(1120, 580);
    QHBoxLayout* centred = makeRow({stretch, content, stretch}, 0, {24, 16, 24, 16});
    centred->setStretch(1, 1000);
    return holding(centred);
}

} // namespace vitrine
