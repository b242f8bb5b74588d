#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

// What passes between the program and the module that links FFmpeg and OpenCV's videoio.
namespace vitrine::videoio {

struct Status {
    enum class Kind {
        Fine,
        Cancelled,
        // The next faults are a file's.
        NotVideo,
        CutOff,
        Damaged,
        NoPicture,
        UnknownCodec,
        // The next faults are a camera's.
        NotStarted,
        Missing,
        Busy,
        Forbidden,
        Lost
    };

    Kind kind = Kind::Fine;
    std::string detail; ///< The codec's name, or the frame.

    bool isFine() const { return kind == Kind::Fine; }
};

/// [height, width, 3] in RGB, upright, with square pixels. It is valid until the next call to its source.
struct DecodedFrame {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::ptrdiff_t rowBytes = 0;
};

/// What is known of a file before any of it is decoded.
struct Facts {
    /// When each frame starts, in seconds from the first; and then when the last one ends.
    std::vector<double> times;
    int width = 0; ///< In square pixels, before it is turned.
    int height = 0;
    bool isCutOff = false; ///< It ends before it says that it does.
};

/// A File serves one thread at a time.
class File {
public:
    virtual ~File() = default;

    /// `path` is absolute, in UTF-8.
    virtual Status open(const std::string& path, const std::stop_token& stop) = 0;
    virtual const Facts& facts() const = 0;
    /// `index` counts from 0.
    virtual Status decode(int index, const std::stop_token& stop) = 0;
    /// The frame that was decoded last.
    virtual Status retrieve(DecodedFrame& picture) = 0;
};

/// A Camera serves one thread at a time.
class Camera {
public:
    virtual ~Camera() = default;

    /// An empty `device` stands for the first camera that streams.
    virtual Status open(const std::string& device) = 0;
    /// Waits for the next picture.
    virtual Status read(DecodedFrame& picture) = 0;
};

struct Device {
    std::string id;
    std::string name;
};

struct Functions {
    std::unique_ptr<File> (*makeFile)();
    std::unique_ptr<Camera> (*makeCamera)();
    std::vector<Device> (*cameras)();
};

#ifdef _WIN32
#define VITRINE_VIDEO_EXPORT __declspec(dllexport)
#else
#define VITRINE_VIDEO_EXPORT
#endif

/// Call it once.
extern "C" VITRINE_VIDEO_EXPORT const Functions* vitrineVideo();

} // namespace vitrine::videoio
