#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/io/video/FrameFeed.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

#include <QElapsedTimer>
#include <QGridLayout>

namespace vitrine {

class CameraPreview;
class ClassList;

/// In the teaching dialog: the camera's picture, and for each class a button that collects examples while it is held.
/// The camera is on while the pane is visible.
class CameraPane : public QWidget {
    Q_OBJECT
public:
    /// It takes the place of `pages` while its button is checked.
    CameraPane(Session& session, ClassList& classes, QWidget& pages);
    ~CameraPane() override;

    /// For the dialog to place. Disabling it, as the dialog does while it works, puts the pane away.
    QPushButton* button() const { return m_button; }
    /// If it gave examples since the last call, shows the live camera in the window, with the relevance of its
    /// prediction.
    void showLiveIfUsed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void turnOn();
    void turnOff();
    /// Keeps `shown` if an example is due, and goes on to the next picture.
    void takeNext(const QImage& shown);
    void makeButtons();

    Session& m_session;
    ClassList& m_classes;
    QPushButton* m_button = makeButton({}, "tool", "camera-video");
    CameraPreview* m_preview;
    QLabel* m_state = makeParagraph({}, 13, "muted");
    QGridLayout* m_buttons = new QGridLayout;
    QStringList m_names;
    QString m_held; ///< The class whose button is down.
    QString m_owed; ///< The class of a press that has no example yet.
    QElapsedTimer m_sinceExample;
    bool m_gaveExamples = false;
    std::shared_ptr<FrameFeed> m_feed;
    JobRunner m_runner;
};

} // namespace vitrine
