#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"

#include <QTemporaryDir>

namespace vitrine {

/// The quick ways out for a figure. Each gives what an export with the current settings would.
class Sharing : public QObject {
public:
    explicit Sharing(Session& session);

    bool isBusy() const { return m_runner.isBusy(); }
    void cancel();
    void copyFigure();
    void copyCommand(const QString& suffix = "png");
    /// Starts once the picture is ready, if the button is still down.
    void dragFigure(QWidget* source);

private:
    using Use = std::function<void(const QByteArray& png, const QImage& image)>;
    void render(const Use& use, bool showsBurnedInText = false);

    Session& m_session;
    Use m_use; ///< The last, for when the user has had to be asked.
    QTemporaryDir m_dragged;
    JobRunner m_runner{Priority::Awaited};
};

/// "chelsea-rollout"
QString figureStem(const Scene& scene);

} // namespace vitrine
