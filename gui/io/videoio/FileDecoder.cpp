#include "gui/io/videoio/Capture.h"
#include "gui/io/videoio/FrameConverter.h"
#include "gui/io/videoio/Probe.h"

#include <algorithm>

namespace vitrine::videoio {
namespace {

class FileDecoder final : public File {
public:
    Status open(const std::string& path, const std::stop_token& stop) override
    {
        m_path = path;
        Owned<AVFormatContext> input;
        const Status status = openVideo(path, input);
        return status.isFine() ? probeVideo(*input, stop, m_probe) : status;
    }

    const Facts& facts() const override { return m_probe; }

    Status decode(int index, const std::stop_token& stop) override
    {
        constexpr int nearby = 8; // Starting afresh costs about as much as decoding this many.
        const auto after = std::ranges::upper_bound(m_probe.keyFrames, index, {}, &KeyFrame::index);
        const KeyFrame key = after == m_probe.keyFrames.begin() ? KeyFrame() : *(after - 1);
        if (!m_decoder || index < m_index || key.index > m_index + nearby)
            startAt(key);
        decodeUntil(index, stop);
        // A container's index may be missing or wrong, and then only reading from the start finds the frame.
        if (m_index != index && m_hasJumped && !stop.stop_requested()) {
            startAt({});
            decodeUntil(index, stop);
        }
        if (stop.stop_requested())
            return {Status::Kind::Cancelled, {}};
        return m_index == index ? Status() : Status{Status::Kind::Damaged, "at frame " + std::to_string(index + 1)};
    }

    Status retrieve(DecodedFrame& picture) override
    {
        const AVRational aspect =
            av_guess_sample_aspect_ratio(m_input.get(), m_input->streams[m_probe.stream], m_frame.get());
        m_rgb =
            m_converter.convert(*m_frame, aspect.num > 0 ? std::clamp(av_q2d(aspect), 0.125, 8.0) : 1, m_probe.turn);
        picture = pictureOf(m_rgb);
        return m_rgb.empty() ? Status{Status::Kind::Damaged, "at frame " + std::to_string(m_index + 1)} : Status();
    }

private:
    static constexpr int pastTheEnd = INT_MAX - 100;

    void startAt(const KeyFrame& key)
    {
        if (!m_decoder || key.index == 0)
            reopen();
        m_index = m_decoder ? -1 : pastTheEnd;
        m_hasJumped = key.index > 0;
        m_awaitsKey = !m_probe.keyFrames.empty();
        if (m_decoder && m_hasJumped) {
            av_seek_frame(m_input.get(), m_probe.stream, key.stamp, AVSEEK_FLAG_BACKWARD);
            avcodec_flush_buffers(m_decoder.get());
        }
    }

    /// Leaves no decoder if the file can no longer be opened.
    void reopen()
    {
        constexpr std::int64_t mostPixels = 250'000'000;
        m_decoder.reset();
        if (!openVideo(m_path, m_input).isFine() || m_probe.stream >= int(m_input->nb_streams))
            return;
        const AVStream& stream = *m_input->streams[m_probe.stream];
        const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
        auto decoder = owned(avcodec_alloc_context3(codec));
        decoder->thread_count = 0; // FFmpeg then chooses by the cores.
        decoder->max_pixels = mostPixels;
        decoder->pkt_timebase = stream.time_base;
        if (codec && avcodec_parameters_to_context(decoder.get(), stream.codecpar) >= 0 &&
            avcodec_open2(decoder.get(), codec, nullptr) >= 0)
            m_decoder = std::move(decoder);
    }

    /// A frame is known by its own time, so one that cannot be decoded shifts no other.
    void decodeUntil(int index, const std::stop_token& stop)
    {
        constexpr int mostFailures = 1000;
        for (int failures = 0; m_index < index && !stop.stop_requested();) {
            const int code = avcodec_receive_frame(m_decoder.get(), m_frame.get());
            if (code == AVERROR(EAGAIN)) {
                sendPacket();
            } else if (code == AVERROR_EOF || (code < 0 && ++failures > mostFailures)) {
                m_index = pastTheEnd;
            } else if (code >= 0 && m_probe.isCounted) {
                ++m_index;
            } else if (code >= 0) {
                const auto found = std::ranges::lower_bound(m_probe.starts, m_frame->pts);
                if (found != m_probe.starts.end() && *found == m_frame->pts)
                    m_index = int(found - m_probe.starts.begin());
            }
        }
        // Asking for a frame empties m_frame, so work that was stopped may have lost the last one.
        if (m_index < index)
            m_index = pastTheEnd;
    }

    /// The next one of the stream, or the sign that there are no more.
    void sendPacket()
    {
        for (; av_read_frame(m_input.get(), m_packet.get()) >= 0; av_packet_unref(m_packet.get())) {
            if (m_packet->stream_index != m_probe.stream || (m_packet->flags & AV_PKT_FLAG_CORRUPT) ||
                (m_awaitsKey && !(m_packet->flags & AV_PKT_FLAG_KEY)))
                continue;
            m_awaitsKey = false;
            if (m_packet->pts == AV_NOPTS_VALUE)
                m_packet->pts = m_packet->dts;
            avcodec_send_packet(m_decoder.get(), m_packet.get());
            return av_packet_unref(m_packet.get());
        }
        avcodec_send_packet(m_decoder.get(), nullptr);
    }

    std::string m_path;
    Probe m_probe;
    Owned<AVFormatContext> m_input;
    Owned<AVCodecContext> m_decoder;
    Owned<AVPacket> m_packet = owned(av_packet_alloc());
    Owned<AVFrame> m_frame = owned(av_frame_alloc());
    FrameConverter m_converter;
    cv::Mat m_rgb;
    bool m_hasJumped = false;
    bool m_awaitsKey = false;
    int m_index = -1; ///< This is the index of the decoded frame.
};

} // namespace

std::unique_ptr<File> makeFile()
{
    return std::make_unique<FileDecoder>();
}

} // namespace vitrine::videoio
