#pragma once

#include <QDir>
#include <QImage>
#include <QPainter>
#include <QRandomGenerator>

namespace vitrine::test {

/// Writes two classes of 20 photos of noise. Only the yellow square on those of "marked" tells them from "plain".
inline void writeMarkedSet(const QString& folder, quint32 seed = 1)
{
    QRandomGenerator random(seed);
    for (const QString name : {"marked", "plain"})
        for (int i = 0; i < 20; ++i) {
            QImage photo(64, 64, QImage::Format_RGB32);
            for (int at = 0; at < 64 * 64; ++at)
                photo.setPixel(at % 64, at / 64, 0x010101U * random.bounded(110, 145));
            if (name == "marked")
                QPainter(&photo).fillRect(16, 16, 16, 16, Qt::yellow);
            QDir().mkpath(folder + '/' + name);
            photo.save(QString("%1/%2/%3.png").arg(folder, name).arg(i));
        }
}

} // namespace vitrine::test
