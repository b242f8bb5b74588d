#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What passes between the program and the module that links DCMTK. No text in it comes from a patient's fields.

namespace vitrine {

/// The first frame of a DICOM file, as a viewer shows it.
struct DicomPicture {
    enum class Status { Read, CutOff, Damaged, NoPicture, Unsupported, TooLarge };

    Status status = Status::Read;
    /// What is damaged or unsupported.
    std::string detail;
    int width = 0;
    int height = 0;
    int frames = 1;
    /// 1 or 3.
    int channels = 1;
    /// [height, width, channels]
    std::vector<std::uint8_t> pixels;
    /// The file gave no window, so the frame's own range became black to white.
    bool isStretched = false;
    /// The file says that its pixels hold text that identifies the patient.
    bool hasBurnedInText = false;
};

#ifdef _WIN32
#define VITRINE_DICOM_EXPORT __declspec(dllexport)
#else
#define VITRINE_DICOM_EXPORT
#endif

/// Safe on any thread. Throws only std::bad_alloc.
extern "C" VITRINE_DICOM_EXPORT void vitrineReadDicom(std::string_view bytes, std::int64_t maxPixels,
                                                      DicomPicture& picture);

} // namespace vitrine
