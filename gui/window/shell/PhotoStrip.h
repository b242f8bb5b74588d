#pragma once

#include "gui/window/state/Session.h"

#include <QWidget>

namespace vitrine {

/// The open photos as thumbnails, which scroll sideways where they do not all fit. Each has a button to close it.
class PhotoStrip : public QWidget {
    Q_OBJECT
public:
    explicit PhotoStrip(Session& session);

    QRectF thumbnailRect(int index) const;
    QRectF closeRect(int index) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent*) override { scrollToCurrent(); }

private:
    int indexAt(QPointF point) const;
    void scrollTo(int offset);
    void scrollToCurrent();

    Session& m_session;
    int m_offset = 0;
    int m_hovered = -1;
    int m_followed = -1;
};

} // namespace vitrine
