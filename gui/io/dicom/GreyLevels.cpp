// The grey pipeline of DICOM PS3.3 C.11: stored value -> modality value -> value of interest -> grey level.
// DCMTK's own rounds modality values to integers, which flattens PET and dose maps, and skips functional groups.

#include "gui/io/dicom/DicomSteps.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace vitrine {
namespace {

using ValueMap = std::function<double(double)>;

DcmItem* firstItem(DcmItem* parent, const DcmTagKey& sequence)
{
    DcmItem* item = nullptr;
    return parent && parent->findAndGetSequenceItem(sequence, item, 0).good() ? item : nullptr;
}

// An enhanced multi-frame file keeps a frame's settings in functional groups.
DcmItem& settingsOfFirstFrame(DcmDataset& dataset, const DcmTagKey& group)
{
    for (const DcmTagKey& groups : {DCM_PerFrameFunctionalGroupsSequence, DCM_SharedFunctionalGroupsSequence}) {
        if (DcmItem* item = firstItem(firstItem(&dataset, groups), group))
            return *item;
    }
    return dataset;
}

std::optional<double> decimal(DcmItem& item, const DcmTagKey& tag)
{
    Float64 value = 0;
    return item.findAndGetFloat64(tag, value).good() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

struct LookUpTable {
    std::vector<Uint16> entries;
    int firstInput = 0;
    int bits = 16;

    double operator()(double input) const
    {
        return entries[std::size_t(std::fmin(std::fmax(input - firstInput, 0), double(entries.size() - 1)))];
    }
};

std::optional<LookUpTable> lookUpTable(DcmItem& settings, const DcmTagKey& sequence, bool hasSignedInput)
{
    DcmItem* item = firstItem(&settings, sequence);
    const Uint16* words = nullptr;
    unsigned long count = 0;
    if (!item || item->findAndGetUint16Array(DCM_LUTData, words, &count).bad() || !words || count == 0)
        return std::nullopt;
    // The descriptor is the number of entries, the first input and the bits of an entry, written signed or unsigned.
    const auto described = [&](int index) {
        Uint16 value = 0;
        Sint16 signedValue = 0;
        if (item->findAndGetSint16(DCM_LUTDescriptor, signedValue, index).good())
            return int(signedValue);
        item->findAndGetUint16(DCM_LUTDescriptor, value, index);
        return int(value);
    };
    LookUpTable table{{words, words + count}, hasSignedInput ? Sint16(described(1)) : described(1), described(2)};
    if (table.bits < 8 || table.bits > 16)
        throw DicomRefusal{DicomPicture::Status::Damaged, "its look-up table is not valid"};
    if (const std::size_t size = Uint16(described(0)); table.bits == 8 && size > count && size <= 2 * count) {
        table.entries.resize(size);
        for (std::size_t i = 0; i < size; ++i)
            table.entries[i] = words[i / 2] >> (i % 2 * 8) & 255;
    }
    return table;
}

// Empty where modality values are the stored ones.
ValueMap modalityMap(DcmDataset& dataset)
{
    DcmItem& settings = settingsOfFirstFrame(dataset, DCM_PixelValueTransformationSequence);
    if (auto table = lookUpTable(settings, DCM_ModalityLUTSequence, dicomNumber(dataset, DCM_PixelRepresentation) == 1))
        return *table;
    const double slope = decimal(settings, DCM_RescaleSlope).value_or(1);
    const double intercept = decimal(settings, DCM_RescaleIntercept).value_or(0);
    if (slope == 0 || (slope == 1 && intercept == 0))
        return {};
    return [=](double value) { return value * slope + intercept; };
}

// To 0 for black and 1 for white. Empty where the file has neither a table nor a window.
ValueMap interestMap(DcmDataset& dataset, bool hasSignedInput)
{
    DcmItem& settings = settingsOfFirstFrame(dataset, DCM_FrameVOILUTSequence);
    if (auto table = lookUpTable(settings, DCM_VOILUTSequence, hasSignedInput))
        return [table = *table](double value) { return table(value) / ((1 << table.bits) - 1); };
    const double centre = decimal(settings, DCM_WindowCenter).value_or(NAN);
    const double width = decimal(settings, DCM_WindowWidth).value_or(0);
    if (std::isnan(centre) || width <= 0)
        return {};
    const std::string function = dicomText(settings, DCM_VOILUTFunction);
    if (function == "SIGMOID")
        return [=](double value) { return 1 / (1 + std::exp(-4 * (value - centre) / width)); };
    if (function == "LINEAR_EXACT" || width < 1)
        return [=](double value) { return (value - centre) / width + 0.5; };
    return [=](double value) { return (value - (centre - 0.5)) / (width - 1) + 0.5; };
}

} // namespace

void showGrey(DcmDataset& dataset, const std::function<double(std::size_t)>& stored, DicomPicture& picture)
{
    picture.pixels.resize(std::size_t(picture.width) * picture.height);
    const ValueMap modality = modalityMap(dataset);
    const auto valueAt = [&](std::size_t index) { return modality ? modality(stored(index)) : stored(index); };
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        if (const double value = valueAt(i); std::isfinite(value)) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        }
    }

    const bool isSigned = dicomNumber(dataset, DCM_PixelRepresentation) == 1;
    ValueMap interest = interestMap(dataset, lowest < 0 || (isSigned && !modality));
    if (!interest) {
        const int bits = dicomNumber(dataset, DCM_BitsStored);
        picture.isStretched = modality || isSigned || bits == 0 || bits > 8;
        const double black = picture.isStretched ? lowest : 0;
        const double white = picture.isStretched ? highest : (1 << bits) - 1;
        interest = [=](double value) { return (value - black) / (white - black); };
    }
    const bool isNegative = dicomText(dataset, DCM_PhotometricInterpretation) == "MONOCHROME1" ||
                            dicomText(dataset, DCM_PresentationLUTShape) == "INVERSE";
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const double share = std::fmin(std::fmax(interest(valueAt(i)), 0), 1); // NaN becomes 0.
        picture.pixels[i] = std::uint8_t(std::lround(255 * (isNegative ? 1 - share : share)));
    }
}

} // namespace vitrine
