// Each frame stores only the pixels that changed, in a palette made for them alone. What stands still is never
// drawn again, so it cannot flicker.

#include "gui/io/video/Animation.h"
#include "gui/io/video/Palette.h"
#include "gui/scene/Text.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>

namespace vitrine {
namespace {

constexpr int unchangedIndex = 255;
constexpr int maxGifSide = 65535;

struct GifFrame {
    QRect area;
    std::vector<QRgb> colours;
    /// The whole screen, row by row.
    std::vector<GifPixelType> indices;
};

int squaredDistance(QRgb first, QRgb second)
{
    const int red = qRed(first) - qRed(second);
    const int green = qGreen(first) - qGreen(second);
    const int blue = qBlue(first) - qBlue(second);
    return red * red + green * green + blue * blue;
}

// What a viewer shows after the frames so far.
class GifScreen {
public:
    explicit GifScreen(QSize size)
        : m_width(size.width()), m_wanted(qsizetype(size.width()) * size.height()), m_shown(m_wanted.size())
    {
    }

    GifFrame advance(const QImage& image)
    {
        // The screen starts with an alpha of 0, which no pixel of an opaque frame has.
        const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), m_wanted.size());
        std::vector<QRgb> changed;
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            if (pixels[at] != m_wanted[at])
                changed.push_back(pixels[at]);
        }
        const Palette palette(changed, unchangedIndex);

        GifFrame frame{.colours = palette.colours(),
                       .indices = std::vector<GifPixelType>(pixels.size(), unchangedIndex)};
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            if (pixels[at] == m_wanted[at])
                continue;
            m_wanted[at] = pixels[at];
            const uchar index = palette.indexOf(pixels[at]);
            const QRgb colour = frame.colours[index];
            if (qAlpha(m_shown[at]) != 0 &&
                squaredDistance(m_shown[at], pixels[at]) <= squaredDistance(colour, pixels[at]))
                continue;
            m_shown[at] = colour;
            frame.indices[at] = index;
            frame.area |= QRect(int(at % m_width), int(at / m_width), 1, 1);
        }
        // A frame without a change still takes its time.
        if (frame.area.isEmpty())
            frame.area = QRect(0, 0, 1, 1);
        return frame;
    }

private:
    int m_width;
    std::vector<QRgb> m_wanted;
    std::vector<QRgb> m_shown;
};

class GifWriter {
public:
    explicit GifWriter(QSize size) : m_gif(EGifOpen(&m_bytes, append, nullptr), close)
    {
        if (!m_gif)
            throw std::bad_alloc();
        EGifSetGifVersion(m_gif.get(), true);
        check(EGifPutScreenDesc(m_gif.get(), size.width(), size.height(), 8, 0, nullptr));
        const std::array<GifByteType, 3> loopForEver{1, 0, 0};
        check(EGifPutExtensionLeader(m_gif.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(m_gif.get(), 11, "NETSCAPE2.0"));
        check(EGifPutExtensionBlock(m_gif.get(), loopForEver.size(), loopForEver.data()));
        check(EGifPutExtensionTrailer(m_gif.get()));
    }

    void add(GifFrame frame, int milliseconds)
    {
        // Browsers slow a delay of under two hundredths to ten.
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, std::clamp((milliseconds + 5) / 10, 2, 65535),
                                           m_gif->Image.ColorMap ? unchangedIndex : NO_TRANSPARENT_COLOR};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check(EGifPutExtension(m_gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

        std::array<GifColorType, 256> colours{};
        std::ranges::transform(frame.colours, colours.begin(), [](QRgb colour) {
            return GifColorType{GifByteType(qRed(colour)), GifByteType(qGreen(colour)), GifByteType(qBlue(colour))};
        });
        const ColorMapObject map{int(colours.size()), 8, false, colours.data()};
        const QRect& area = frame.area;
        check(EGifPutImageDesc(m_gif.get(), area.x(), area.y(), area.width(), area.height(), false, &map));
        for (qsizetype y = area.top(); y <= area.bottom(); ++y)
            check(EGifPutLine(m_gif.get(), &frame.indices[y * m_gif->SWidth + area.x()], area.width()));
    }

    QByteArray finish()
    {
        m_gif.reset();
        return m_bytes;
    }

private:
    static int append(GifFileType* gif, const GifByteType* data, int size)
    {
        static_cast<QByteArray*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
        return size;
    }

    static void close(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

    void check(int result) const
    {
        if (result == GIF_ERROR)
            throw makeError(Error::Code::Write, {},
                            QString("The GIF could not be encoded (%1).").arg(GifErrorString(m_gif->Error)),
                            "Try a smaller size.");
    }

    QByteArray m_bytes;
    std::unique_ptr<GifFileType, decltype(&close)> m_gif;
};

} // namespace

QByteArray encodeGif(const Animation& animation, const Progress& progress)
{
    progress.report(0, animation.frameCount);
    const QImage first = opaqueFrame(animation, 0);
    if (std::max(first.width(), first.height()) > maxGifSide)
        throw makeError(Error::Code::Limit, {}, QString("A GIF has at most %1 pixels a side.").arg(maxGifSide),
                        "Choose a smaller size.");
    GifWriter writer(first.size());
    GifScreen screen(first.size());
    int written = 0; // In milliseconds. A GIF counts in hundredths, and the roundings must not add up.
    for (int index = 0; index < animation.frameCount; ++index) {
        const int milliseconds = animation.seconds.empty()
                                     ? animation.frameMilliseconds
                                     : std::max(20, 10 * qRound(100 * animation.seconds[index + 1]) - written);
        written += milliseconds;
        writer.add(screen.advance(index == 0 ? first : opaqueFrame(animation, index, first.size())), milliseconds);
        progress.report(index + 1, animation.frameCount);
    }
    return writer.finish();
}

} // namespace vitrine
