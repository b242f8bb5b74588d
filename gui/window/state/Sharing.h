#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"

#include <QTemporaryDir>

namespace vitrine {

/// The quick ways out for a figure. Each gives what an export with the current settings would.
class Sharing : public QObject {
public:
    explicit Sharing(Session& session);

    void copyFigure();
    void copyCommand(const QString& suffix = "png");
    /// Starts once the picture is ready, if the button is still down.
    void dragFigure(QWidget* source);

private:
    void render(const std::function<void(const QByteArray& png, const QImage& image)>& use);

    Session& m_session;
    QTemporaryDir m_dragged;
    JobRunner m_runner;
};

/// "chelsea-rollout"
QString figureStem(const Scene& scene);

} // namespace vitrine
