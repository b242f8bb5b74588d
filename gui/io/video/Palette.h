#pragma once

#include <QRgb>

#include <span>
#include <vector>

namespace vitrine {

/// At most 256 colours that stand in for some pixels with the least squared error.
class Palette {
public:
    Palette(std::span<const QRgb> pixels, int size);

    const std::vector<QRgb>& colours() const { return m_colours; }
    /// The stand-in for one of the pixels that the palette was made from.
    uchar indexOf(QRgb pixel) const;

private:
    std::vector<QRgb> m_colours;
    std::vector<uchar> m_indexOfCell;
};

} // namespace vitrine
