#pragma once

#include "gui/scene/Source.h"

#include <QHash>
#include <QImage>
#include <QObject>

#include <vector>

namespace vitrine {

struct OpenPhoto {
    QString path;
    QImage thumbnail;
    int frame = 1; ///< A video opens again at the frame where it was left.
};

/// The photos that are open in the window, in the order of the strip.
class PhotoList : public QObject {
    Q_OBJECT

public:
    const std::vector<OpenPhoto>& all() const { return m_photos; }
    int count() const { return int(m_photos.size()); }
    QStringList paths() const;
    /// Returns -1 for a photo that is not open.
    int indexOf(const QString& path) const;
    /// Returns the frame to show of that file: where a video was left, and 0 for anything else.
    int frameFor(const QString& path) const;

    /// A photo that is open already keeps its place.
    void put(const OpenPhoto& photo);
    void remove(int index);
    void noteFrame(const Source& source);
    /// A photo that changed while it was out of sight has been read anew, and has another thumbnail.
    void updateThumbnails(const QHash<QString, QImage>& byPath);

signals:
    void changed();

private:
    std::vector<OpenPhoto> m_photos;
};

} // namespace vitrine
