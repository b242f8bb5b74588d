// Qt's JPEG reader passes off a cut-off file as whole, drops the inks of CMYK and needs four bytes a pixel.

#include "gui/io/photos/StoredPhoto.h"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include <jerror.h>

namespace vitrine {
namespace {

class JpegReader {
public:
    JpegReader(const QByteArray& bytes, QString name) : m_bytes(bytes), m_name(std::move(name))
    {
        m_info.err = jpeg_std_error(&m_errors);
        m_info.client_data = this;
        m_errors.error_exit = fail;
        m_errors.emit_message = warn;
    }
    ~JpegReader() { jpeg_destroy_decompress(&m_info); }
    Q_DISABLE_COPY_MOVE(JpegReader)

    StoredPhoto read()
    {
        guarded([&] {
            jpeg_create_decompress(&m_info);
            jpeg_mem_src(&m_info, reinterpret_cast<const uchar*>(m_bytes.data()), m_bytes.size());
            jpeg_save_markers(&m_info, JPEG_APP0 + 1, 0xffff);
            jpeg_save_markers(&m_info, JPEG_APP0 + 2, 0xffff);
            jpeg_read_header(&m_info, TRUE);
        });
        StoredPhoto photo{.profile = profile(), .orientation = orientation(), .isCmyk = m_info.num_components == 4};
        m_info.out_color_space = photo.isCmyk ? JCS_CMYK : JCS_RGB;
        photo.pixels = allocatePhoto(QSize(int(m_info.image_width), int(m_info.image_height)),
                                     photo.isCmyk ? QImage::Format_RGBA8888 : QImage::Format_RGB888, m_name);
        guarded([&] {
            jpeg_start_decompress(&m_info);
            while (m_info.output_scanline < m_info.output_height) {
                JSAMPROW row = photo.pixels.scanLine(int(m_info.output_scanline));
                jpeg_read_scanlines(&m_info, &row, 1);
            }
        });
        // A baseline file that lacks only its end marker has all of its pixels. A progressive one may lack whole scans.
        if (m_reachedEnd && m_info.progressive_mode)
            throw cutOffPhoto(m_name);
        return photo;
    }

private:
    // libjpeg leaves through longjmp, so `step` must own nothing that has a destructor.
    template <typename Step>
    void guarded(const Step& step)
    {
        if (setjmp(m_escape) != 0) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            m_errors.format_message(reinterpret_cast<j_common_ptr>(&m_info), message.data());
            throw m_reachedEnd ? cutOffPhoto(m_name) : damagedPhoto(m_name, message.data());
        }
        step();
    }

    static void fail(j_common_ptr info) { std::longjmp(static_cast<JpegReader*>(info->client_data)->m_escape, 1); }

    static void warn(j_common_ptr info, int /*level*/)
    {
        const int code = info->err->msg_code;
        if (code == JWRN_JPEG_EOF)
            static_cast<JpegReader*>(info->client_data)->m_reachedEnd = true;
        // After these, libjpeg would make up the missing pixels.
        if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC)
            fail(info);
    }

    QByteArray profile()
    {
        JOCTET* data = nullptr;
        unsigned size = 0;
        guarded([&] { jpeg_read_icc_profile(&m_info, &data, &size); });
        QByteArray bytes(reinterpret_cast<const char*>(data), size);
        std::free(data);
        return bytes;
    }

    int orientation() const
    {
        for (const auto* marker = m_info.marker_list; marker; marker = marker->next) {
            const QByteArray data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.startsWith("Exif"))
                return exifOrientation(data);
        }
        return 1;
    }

    const QByteArray& m_bytes;
    QString m_name;
    jpeg_decompress_struct m_info{};
    jpeg_error_mgr m_errors{};
    std::jmp_buf m_escape{};
    bool m_reachedEnd = false;
};

} // namespace

StoredPhoto decodeJpeg(const QByteArray& bytes, const QString& name)
{
    return JpegReader(bytes, name).read();
}

} // namespace vitrine
