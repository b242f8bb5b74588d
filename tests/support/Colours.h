#pragma once

#include <QDir>
#include <QImage>

namespace vitrine::test {

/// Fills `folder` with photos of nearly one colour, which even a model with random weights can tell from another.
inline QStringList writeColours(const QString& folder, const QColor& colour, int count)
{
    QDir().mkpath(folder);
    QStringList paths;
    for (int i = 0; i < count; ++i) {
        QImage photo(32, 32, QImage::Format_RGB888);
        photo.fill(colour.darker(100 + 3 * i));
        paths << QString("%1/%2-%3.png").arg(folder, colour.name().mid(1)).arg(i);
        photo.save(paths.last());
    }
    return paths;
}

} // namespace vitrine::test
