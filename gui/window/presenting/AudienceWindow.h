#pragma once

#include <QPointer>
#include <QWidget>

namespace vitrine {

class Canvas;

/// Fills the audience's screen with the Canvas's slide. It can show nothing else: notes, messages and dialogs all
/// belong to the main window, to which it hands the pointer and drops.
class AudienceWindow : public QWidget {
    Q_OBJECT
public:
    explicit AudienceWindow(Canvas& canvas);

signals:
    void closed();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QPointer<Canvas> m_canvas;
};

} // namespace vitrine
