#include "gui/window/training/TrainingDisplay.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"

#include <QPainter>

namespace vitrine {

TrainingDisplay::TrainingDisplay(Session& session, const TrainingJob& job) : m_session(session), m_job(job)
{
    setAccessibleName("Training so far");
    setMinimumSize(840, 400);
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &TrainingDisplay::draw);
    connect(&job, &TrainingJob::stepped, this, &TrainingDisplay::drawSoon);
    connect(&session.preferences(), &Preferences::themeChanged, this, &TrainingDisplay::drawSoon);
    connect(&m_runner, &JobRunner::failed, &session.messages(), &Messages::report);
}

void TrainingDisplay::drawSoon()
{
    if (isVisible() && !m_delay.isActive())
        m_delay.start(200);
}

void TrainingDisplay::draw()
{
    const TrainingState state = m_job.state();
    if (!state.pictures)
        return;
    if (m_runner.isBusy()) {
        drawSoon();
        return;
    }
    // On a large screen its words grow with it, for the back of the room.
    const double magnification = std::max(1.0, std::min(width() / 1200.0, height() / 560.0));
    const Figure blank{QSizeF(size()) / magnification, size() * devicePixelRatio(), theme().stage};
    m_runner.start([=, this, colours = theme()](const Progress& progress) {
        CacheAccess access(m_session.cache(), {progress.stop});
        const FigureSpec looks;
        Figure figure = blank;
        drawTraining({{figure, colours}, access, state.pictures->input, looks},
                     QRectF(QPointF(), figure.size).adjusted(24, 16, -24, -16), state.history, state.history.steps(),
                     *state.pictures);
        return [this, image = toImage(figure), words = figure.words()] {
            m_image = image;
            setAccessibleDescription(words);
            update();
        };
    });
}

void TrainingDisplay::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme().stage);
    painter.drawImage(rect(), m_image);
    if (m_image.isNull()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, "The charts and pictures appear when the steps begin.");
    }
}

} // namespace vitrine
