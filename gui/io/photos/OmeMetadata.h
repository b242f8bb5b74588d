#pragma once

#include <QList>
#include <QRgb>

#include <optional>

namespace vitrine {

/// What an OME-TIFF's description says about its first image.
struct OmeImage {
    int channels = 1;
    int slices = 1;
    int times = 1;
    QString order = "XYCZT";
    int significantBits = 0;
    QList<QRgb> colours;      ///< One for each channel, or none.
    QList<QList<int>> listed; ///< The planes that name their own page: channel, slice, time and page.

    /// The page of a channel in one of the slices × times planes, all counted from 0.
    int pageOf(int channel, int plane) const;
};

/// Nothing for any other description.
std::optional<OmeImage> readOmeImage(const QByteArray& description);

} // namespace vitrine
