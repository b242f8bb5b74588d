#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What passes between the program and the module that links DCMTK. No text in it comes from a patient's fields.

namespace vitrine {

/// What a frame of grey values says about its black and white.
struct DicomGrey {
    double lowest = 0; ///< The range leaves out the padding.
    double highest = 0;
    int bitsStored = 0;
    bool isFloat = false;
    bool isPlain = false;   ///< The values are unsigned, and mean what they say.
    bool hasWindow = false; ///< The file has a window, or a table in its place.
};

struct DicomRequest {
    std::int64_t maxPixels = 0;
    /// Given the number of frames, it returns the one to read, from 0.
    std::function<int(int frames)> chooseFrame;
    /// It returns the stored values that are black and white, or nothing to follow the file's window.
    std::function<std::optional<std::pair<double, double>>(const DicomGrey&)> chooseLevels;
    bool keepsPadding = false; ///< Padding counts as any other value.
};

/// One frame of a DICOM file, as a viewer shows it.
struct DicomPicture {
    enum class Status { Read, CutOff, Damaged, NoPicture, Unsupported, TooLarge };

    Status status = Status::Read;
    /// What is damaged or unsupported.
    std::string detail;
    int width = 0;
    int height = 0;
    int frame = 0;
    /// A pixel's height over its width.
    double aspect = 1;
    /// 1 or 3.
    int channels = 1;
    /// [height, width, channels]
    std::vector<std::uint8_t> pixels;
    /// The file says that its pixels hold text that identifies the patient.
    bool hasBurnedInText = false;
};

#ifdef _WIN32
#define VITRINE_DICOM_EXPORT __declspec(dllexport)
#else
#define VITRINE_DICOM_EXPORT
#endif

/// Safe on any thread. Throws only std::bad_alloc, and what the request's functions throw.
extern "C" VITRINE_DICOM_EXPORT void vitrineReadDicom(std::string_view bytes, const DicomRequest& request,
                                                      DicomPicture& picture);

} // namespace vitrine
