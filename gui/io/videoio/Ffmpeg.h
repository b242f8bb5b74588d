#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>

// Owners for FFmpeg's objects.
namespace vitrine::videoio {

struct FreeFfmpeg {
    void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
    void operator()(AVCodecContext* decoder) const { avcodec_free_context(&decoder); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, FreeFfmpeg>;

/// Takes over what one of FFmpeg's allocating functions returned.
template <typename Object>
Owned<Object> owned(Object* object)
{
    if (!object)
        throw std::bad_alloc();
    return Owned<Object>(object);
}

} // namespace vitrine::videoio
