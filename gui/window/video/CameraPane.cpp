#include "gui/window/video/CameraPane.h"

#include "gui/draw/Painter.h"
#include "gui/draw/SvgWriter.h"
#include "gui/engine/KeptFiles.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/video/CameraChoice.h"
#include "gui/window/video/LivePlayer.h"
#include "gui/window/widgets/Style.h"

#include <QEvent>
#include <QPainter>

namespace vitrine {

class CameraPreview : public QWidget {
public:
    void setPicture(const QImage& picture, bool isCollecting)
    {
        m_picture = picture;
        m_isCollecting = isCollecting;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        Figure figure;
        const QRectF area = fitted(m_picture.isNull() ? 4.0 / 3 : double(m_picture.width()) / m_picture.height(),
                                   rect().adjusted(4, 4, -4, -4));
        if (m_picture.isNull())
            figure.box(area, 8, theme().field);
        else
            figure.add(Picture{area, 8, {{m_picture, area}}});
        if (m_isCollecting)
            figure.box(area.adjusted(-4, -4, 4, 4), 11, {}, theme().accent, 3);
        QPainter painter(this);
        paintFigure(painter, figure);
    }

private:
    QImage m_picture;
    bool m_isCollecting = false;
};

CameraPane::CameraPane(Session& session, ClassList& classes, QWidget& pages)
    : m_session(session), m_classes(classes), m_preview(new CameraPreview)
{
    m_preview->setAccessibleName("The camera's picture");
    m_preview->setMinimumHeight(120);
    m_state->setObjectName("cameraState");
    auto* choose = new DropButton("link", [this](QMenu* menu) { addCameraChoices(menu, [this] { turnOn(); }); });
    choose->setLabel("Choose a camera");
    QHBoxLayout* heading = makeRow({m_state, choose});
    heading->setStretchFactor(m_state, 1);
    m_buttons->setContentsMargins({});
    m_buttons->setSpacing(8);
    QVBoxLayout* column = makeColumn({holding(heading), m_preview, holding(m_buttons)}, 10, {12, 14, 24, 14});
    column->setStretchFactor(m_preview, 1);
    setLayout(column);
    hide();
    m_sinceExample.start();

    m_button->setCheckable(true);
    m_button->setAccessibleName("Collect examples with the camera");
    m_button->setToolTip(m_button->accessibleName());
    m_button->installEventFilter(this);
    connect(m_button, &QPushButton::toggled, this, [this, &pages](bool isOn) {
        (isOn ? &pages : this)->hide();
        (isOn ? this : &pages)->show();
    });
    connect(&classes, &ClassList::changed, this, &CameraPane::makeButtons);
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        turnOff();
        m_state->setText(error.what());
    });
}

CameraPane::~CameraPane()
{
    turnOff();
}

bool CameraPane::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::EnabledChange || event->type() == QEvent::Hide)
        m_button->setChecked(false);
    return false;
}

void CameraPane::showEvent(QShowEvent*)
{
    std::vector<PhotoClass> added;
    const std::vector<PhotoClass> present = m_classes.classes();
    for (int number = 1; present.size() + added.size() < 2; ++number)
        if (const QString name = QString("Class %1").arg(number);
            std::ranges::count(present, name, &PhotoClass::name) == 0)
            added.push_back({name, {}});
    if (!added.empty())
        m_classes.merge(added);
    makeButtons();
    // By then the window behind the dialog has let go of the camera.
    QMetaObject::invokeMethod(
        this, [this] { isVisible() ? turnOn() : turnOff(); }, Qt::QueuedConnection);
}

void CameraPane::hideEvent(QHideEvent*)
{
    turnOff();
    m_preview->setPicture({}, false);
}

void CameraPane::turnOn()
{
    turnOff();
    m_feed = startChosenCamera();
    m_state->setText("The camera is on. Pictures are saved only while you hold a button. Move the object meanwhile.");
    takeNext({});
}

void CameraPane::turnOff()
{
    m_runner.cancel();
    if (const auto feed = std::exchange(m_feed, nullptr))
        FrameFeed::closeLater(feed);
    m_held.clear();
    m_owed.clear();
    m_buttons->parentWidget()->setEnabled(false);
}

void CameraPane::takeNext(const QImage& shown)
{
    constexpr int exampleMilliseconds = 200; // Closer ones are nearly the same picture.
    // It is the picture on screen that is kept. The next may come after the button is up, and show something else.
    const QString name = shown.isNull() ? QString()
                         : !m_owed.isEmpty() || m_sinceExample.elapsed() < exampleMilliseconds
                             ? std::exchange(m_owed, {})
                             : m_held;
    if (!name.isEmpty())
        m_sinceExample.start();
    m_runner.start([=, this, feed = m_feed](const Progress& progress) -> std::function<void()> {
        if (!name.isEmpty()) {
            const QByteArray file = encodeImage(shown, "jpeg", 95);
            return [=, this, path = keepFile(keptFolder(), digestOf(file) + "/From the camera.jpg", file)] {
                m_gaveExamples = true;
                m_classes.merge({{name, {path}}});
                takeNext({});
            };
        }
        const std::optional<Frame> frame = feed->take(progress);
        if (!frame)
            throw Cancelled();
        return [this, picture = frame->pixels.convertToFormat(QImage::Format_RGB32)] {
            m_buttons->parentWidget()->setEnabled(true);
            m_preview->setPicture(picture, !m_held.isEmpty());
            takeNext(picture);
        };
    });
}

void CameraPane::makeButtons()
{
    constexpr int columns = 4;
    constexpr int mostButtons = 12;
    QStringList names;
    for (const PhotoClass& each : m_classes.classes())
        if (!each.name.isEmpty() && names.size() < mostButtons)
            names << each.name;
    if (std::exchange(m_names, names) == names)
        return;
    m_held.clear();
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)})
        delete item->widget();
    for (int i = 0; i < names.size(); ++i) {
        const QString name = names[i];
        QPushButton* button = makeButton("Hold for " + menuText(elided(name, {14}, 90)), "", "record-circle");
        button->setAccessibleName("Hold to collect examples of " + name);
        connect(button, &QPushButton::pressed, this, [=, this] { m_held = m_owed = name; });
        connect(button, &QPushButton::released, this, [this] { m_held.clear(); });
        m_buttons->addWidget(button, i / columns, i % columns);
    }
}

void CameraPane::showLiveIfUsed()
{
    if (!std::exchange(m_gaveExamples, false))
        return;
    showCamera(m_session);
    m_session.setPage(Page::Explain);
    m_session.setView(relevanceView().name());
}

} // namespace vitrine
