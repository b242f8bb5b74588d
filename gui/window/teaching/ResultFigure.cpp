#include "gui/window/teaching/ResultFigure.h"

#include "gui/draw/KeyPointer.h"
#include "gui/draw/Painter.h"
#include "gui/views/folder/JudgedPhotos.h"
#include "gui/views/parts/Pointer.h"
#include "gui/window/teaching/Thumbnails.h"
#include "gui/window/widgets/Style.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace vitrine {

ResultFigure::ResultFigure(Thumbnails& thumbnails) : m_thumbnails(thumbnails)
{
    setAccessibleName("The confusion matrix and its photos");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&thumbnails, &Thumbnails::arrived, this, &ResultFigure::layOut);
}

void ResultFigure::setJudgements(Judgements judgements)
{
    m_judgements = std::move(judgements);
    m_spec = {};
    m_pointer.reset();
    layOut();
}

void ResultFigure::layOut()
{
    m_figure = {size(), size() * devicePixelRatio()};
    const Surface surface{m_figure, theme(), true, true};
    const QRectF area = rect().adjusted(3, 3, -3, -3);
    const double matrix = std::round(0.42 * area.width());
    const GallerySource source{
        [this](const std::vector<Judgements::Entry>& shown, double) {
            std::vector<PhotoTile> tiles(shown.size());
            for (std::size_t i = shown.size(); i-- > 0;) // The last that is asked for is read first.
                tiles[i].image = m_thumbnails.image(m_judgements.photos[shown[i].photo]);
            return tiles;
        },
        [this](const Judgements::Entry& entry) {
            return [photo = m_judgements.photos[entry.photo]](Scene& scene) { scene.run.photo.name = photo; };
        }};
    if (isVisible() && !m_judgements.entries.empty()) {
        drawJudgedPhotos(surface, area.adjusted(0, 0, -matrix - 16, 0), m_judgements, m_spec, source);
        drawConfusion(surface, area.adjusted(area.width() - matrix, 4, 0, 0), m_judgements, m_spec);
    }
    point(m_pointer);
}

void ResultFigure::point(std::optional<QPointF> at)
{
    m_pointer = at;
    const Hit hit = at ? hitTest(m_figure, *at) : Hit();
    const Hover hover = hit.hotspot && hit.hotspot->hover ? hit.hotspot->hover(hit.point) : Hover();
    m_overlay = hit.hotspot ? std::optional(hoverOverlay(m_figure, hit, hover, theme())) : std::nullopt;
    setCursor(hit.hotspot ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const QString words = hover.value.isEmpty() ? m_figure.words().left(2000)
                                                : QStringList{hover.heading, hover.value, hover.note}.join(' ');
    if (words != accessibleDescription())
        setAccessibleDescription(words);
    update();
}

Scene ResultFigure::clicked() const
{
    Scene scene{.figure = m_spec};
    if (const Hit hit = m_pointer ? hitTest(m_figure, *m_pointer) : Hit(); hit.hotspot)
        hit.hotspot->click(scene, hit.point);
    return scene;
}

void ResultFigure::click()
{
    Scene scene = clicked();
    if (!scene.run.photo.isEmpty())
        return emit photoChosen(scene.run.photo.name);
    if (scene.figure != m_spec && scene.figure.firstShown == m_spec.firstShown) // Another filter starts at its top.
        scene.figure.firstShown = 1;
    m_spec = scene.figure;
    layOut();
}

void ResultFigure::scroll(int rows)
{
    Scene scene{.figure = m_spec};
    if (m_figure.scroll)
        m_figure.scroll(scene, rows);
    m_spec = scene.figure;
    layOut();
}

void ResultFigure::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintFigure(painter, m_figure);
    if (m_overlay)
        paintFigure(painter, *m_overlay);
}

void ResultFigure::mouseMoveEvent(QMouseEvent* event)
{
    point(event->position());
}

void ResultFigure::mousePressEvent(QMouseEvent* event)
{
    point(event->position());
    if (event->button() == Qt::LeftButton)
        click();
}

void ResultFigure::contextMenuEvent(QContextMenuEvent* event)
{
    const QString photo = clicked().run.photo.name;
    if (photo.isEmpty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Take it out of its class", this, [=, this] { emit photoRejected(photo); });
    menu->popup(event->globalPos());
}

void ResultFigure::wheelEvent(QWheelEvent* event)
{
    m_wheelAngle += event->angleDelta().y();
    scroll(-m_wheelAngle / 120);
    m_wheelAngle %= 120;
}

void ResultFigure::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (const std::optional<QPoint> direction = directionOfKey(key))
        point(nextTarget(m_figure, m_pointer, *direction));
    else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown)
        scroll(key == Qt::Key_PageUp ? -2 : 2);
    else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_pointer)
        click();
    else if (key == Qt::Key_Delete && !clicked().run.photo.isEmpty())
        emit photoRejected(clicked().run.photo.name);
    else
        QWidget::keyPressEvent(event);
}

} // namespace vitrine
