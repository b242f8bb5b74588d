#include "gui/window/state/PhotoList.h"

namespace vitrine {

QStringList PhotoList::paths() const
{
    QStringList paths;
    for (const OpenPhoto& photo : m_photos)
        paths << photo.path;
    return paths;
}

int PhotoList::indexOf(const QString& path) const
{
    const auto found = std::ranges::find(m_photos, path, &OpenPhoto::path);
    return found == m_photos.end() ? -1 : int(found - m_photos.begin());
}

int PhotoList::frameFor(const QString& path) const
{
    const int index = indexOf(path);
    return !Source{path}.isVideo() ? 0 : index < 0 ? 1 : m_photos[index].frame;
}

void PhotoList::put(const OpenPhoto& photo)
{
    const int index = indexOf(photo.path);
    (index < 0 ? m_photos.emplace_back() : m_photos[index]) = photo;
    emit changed();
}

void PhotoList::remove(int index)
{
    m_photos.erase(m_photos.begin() + index);
    emit changed();
}

void PhotoList::noteFrame(const Source& source)
{
    if (const int index = indexOf(source.name); index >= 0)
        m_photos[index].frame = std::max(1, source.frame);
}

void PhotoList::updateThumbnails(const QHash<QString, QImage>& byPath)
{
    for (OpenPhoto& photo : m_photos)
        if (const QImage shown = byPath.value(photo.path, photo.thumbnail);
            std::exchange(photo.thumbnail, shown).cacheKey() != shown.cacheKey())
            emit changed();
}

} // namespace vitrine
