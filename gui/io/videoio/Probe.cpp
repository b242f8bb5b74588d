#include "gui/io/videoio/Probe.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace vitrine::videoio {
namespace {

/// Nine numbers, or null.
const std::int32_t* displayMatrix(const AVStream& stream)
{
#if LIBAVFORMAT_VERSION_MAJOR > 60 || (LIBAVFORMAT_VERSION_MAJOR == 60 && LIBAVFORMAT_VERSION_MINOR >= 15)
    const AVPacketSideData* side = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side ? reinterpret_cast<const std::int32_t*>(side->data) : nullptr;
#else
    return reinterpret_cast<const std::int32_t*>(av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
#endif
}

void describePixels(AVFormatContext& input, AVStream& stream, Probe& probe)
{
    const AVCodecParameters& stored = *stream.codecpar;
    const AVRational aspect = av_guess_sample_aspect_ratio(&input, &stream, nullptr);
    probe.width = int(std::lround(stored.width * (aspect.num > 0 ? std::clamp(av_q2d(aspect), 0.125, 8.0) : 1)));
    probe.height = stored.height;
    if (const std::int32_t* matrix = displayMatrix(stream)) { // To the nearest quarter turn, with any mirroring.
        const auto sign = [&](int index) { return matrix[index] < 0 ? -1 : 1; };
        probe.turn = std::abs(double(matrix[0])) >= std::abs(double(matrix[1])) ? std::array{sign(0), 0, 0, sign(4)}
                                                                                : std::array{0, sign(1), sign(3), 0};
    }
}

/// A header's frame rate and count are often missing or wrong, as in a screen recording.
Status readFrameTimes(AVFormatContext& input, AVStream& stream, const std::stop_token& stop, Probe& probe)
{
    const auto packet = owned(av_packet_alloc());
    // In the stream's own unit of time.
    std::vector<std::int64_t>& starts = probe.starts;
    std::vector<std::int64_t> keys;
    probe.isCounted = std::string_view(input.iformat->name) == "avi" && stream.codecpar->video_delay > 0;
    std::int64_t end = INT64_MIN;
    double endOfAll = 0; // The sound may last longer.
    for (; av_read_frame(&input, packet.get()) >= 0; av_packet_unref(packet.get())) {
        if (stop.stop_requested())
            return {Status::Kind::Cancelled, {}};
        if (packet->pts == AV_NOPTS_VALUE || probe.isCounted)
            packet->pts = packet->dts;
        if (packet->pts == AV_NOPTS_VALUE || (packet->flags & AV_PKT_FLAG_CORRUPT))
            continue;
        if (packet->stream_index == stream.index && (packet->flags & AV_PKT_FLAG_KEY))
            keys.push_back(packet->pts);
        // What was trimmed off stays in the file, marked, to decode the rest from.
        if (packet->flags & AV_PKT_FLAG_DISCARD)
            continue;
        const std::int64_t ends = av_sat_add64(packet->pts, packet->duration);
        endOfAll = std::max(endOfAll, double(ends) * av_q2d(input.streams[packet->stream_index]->time_base));
        if (packet->stream_index != stream.index)
            continue;
        starts.push_back(packet->pts);
        end = std::max(end, ends);
    }
    std::ranges::sort(starts);
    std::ranges::sort(keys);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    // A clip that was cut out of a longer one may start with frames that nothing can decode.
    if (!keys.empty())
        starts.erase(starts.begin(), std::ranges::lower_bound(starts, keys.front()));
    if (starts.empty())
        return {Status::Kind::CutOff, {}};

    const auto seconds = [&](std::int64_t at) { return (double(at) - double(starts[0])) * av_q2d(stream.time_base); };
    for (const std::int64_t start : starts)
        probe.times.push_back(seconds(start));
    for (const std::int64_t shown : keys) {
        if (!probe.isCounted)
            probe.keyFrames.push_back({int(std::ranges::lower_bound(starts, shown) - starts.begin()), shown});
    }
    const double usual = starts.size() > 1 ? probe.times.back() / double(starts.size() - 1) : 1.0 / 30;
    probe.times.push_back(end > starts.back() ? seconds(end) : probe.times.back() + usual);

    // MP4 lists where each frame lies. Matroska only says how long the whole lasts.
    const AVIndexEntry* last = avformat_index_get_entry(&stream, avformat_index_get_entries_count(&stream) - 1);
    probe.isCutOff = (last && last->pos + last->size > avio_size(input.pb)) ||
                     (std::string_view(input.iformat->name).starts_with("matroska") &&
                      input.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
                      double(input.duration) / AV_TIME_BASE > endOfAll + usual + 0.25);
    return {};
}

} // namespace

Status openVideo(const std::string& path, Owned<AVFormatContext>& input)
{
    // Other formats, such as playlists, can name further files and addresses.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "format_whitelist", "mov,matroska,avi", 0);
    AVFormatContext* opened = nullptr;
    const int code = avformat_open_input(&opened, ("file:" + path).c_str(), nullptr, &options);
    av_dict_free(&options);
    input.reset(opened);
    if (code < 0 || avformat_find_stream_info(opened, nullptr) < 0 || opened->nb_streams == 0)
        return {code == AVERROR(EINVAL) ? Status::Kind::NotVideo : Status::Kind::CutOff, {}};
    return {};
}

Status probeVideo(AVFormatContext& input, const std::stop_token& stop, Probe& probe)
{
    // The cover of an album is a stream of pictures too.
    AVStream** end = input.streams + input.nb_streams;
    AVStream** stream = std::find_if(input.streams, end, [](AVStream* each) {
        return each->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !(each->disposition & AV_DISPOSITION_ATTACHED_PIC);
    });
    if (stream == end)
        return {Status::Kind::NoPicture, {}};
    probe.stream = (*stream)->index;
    if (const AVCodecParameters& stored = *(*stream)->codecpar; !avcodec_find_decoder(stored.codec_id)) {
        std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
        return {Status::Kind::UnknownCodec, stored.codec_id == AV_CODEC_ID_NONE && stored.codec_tag != 0
                                                ? av_fourcc_make_string(tag.data(), stored.codec_tag)
                                                : avcodec_get_name(stored.codec_id)};
    }
    describePixels(input, **stream, probe);
    return readFrameTimes(input, **stream, stop, probe);
}

void silenceFfmpeg()
{
    av_log_set_callback([](void*, int, const char*, va_list) {});
}

} // namespace vitrine::videoio
