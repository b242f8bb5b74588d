// The grey pipeline of DICOM PS3.3 C.11: stored value -> modality value -> value of interest -> grey level.
// DCMTK's own rounds modality values to integers, which flattens PET and dose maps, and skips functional groups.

#include "gui/io/dicom/DicomSteps.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace vitrine {
namespace {

using ValueMap = std::function<double(double)>;

DcmItem* itemOf(DcmItem* parent, const DcmTagKey& sequence, int index = 0)
{
    DcmItem* item = nullptr;
    return parent && parent->findAndGetSequenceItem(sequence, item, index).good() ? item : nullptr;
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
    DcmItem* item = itemOf(&settings, sequence);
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
ValueMap modalityMap(DcmDataset& dataset, int frame)
{
    DcmItem& settings = settingsOfFrame(dataset, frame, DCM_PixelValueTransformationSequence);
    if (auto table = lookUpTable(settings, DCM_ModalityLUTSequence, dicomNumber(dataset, DCM_PixelRepresentation) == 1))
        return *table;
    const double slope = decimal(settings, DCM_RescaleSlope).value_or(1);
    const double intercept = decimal(settings, DCM_RescaleIntercept).value_or(0);
    if (slope == 0 || (slope == 1 && intercept == 0))
        return {};
    return [=](double value) { return value * slope + intercept; };
}

// To 0 for black and 1 for white. Empty where the file has neither a table nor a window.
ValueMap interestMap(DcmDataset& dataset, int frame, bool hasSignedInput)
{
    DcmItem& settings = settingsOfFrame(dataset, frame, DCM_FrameVOILUTSequence);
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

/// The lowest and highest stored values that stand for no picture. Without any, the range is empty.
std::pair<double, double> paddingOf(DcmDataset& dataset, bool isSigned)
{
    const auto read = [&](const DcmTagKey& tag) -> std::optional<double> {
        Uint16 value = 0;
        Sint16 signedValue = 0;
        if (dataset.findAndGetSint16(tag, signedValue).good())
            value = Uint16(signedValue);
        else if (dataset.findAndGetUint16(tag, value).bad())
            return std::nullopt;
        return isSigned ? double(Sint16(value)) : double(value);
    };
    const std::optional<double> value = read(DCM_PixelPaddingValue);
    if (!value)
        return {1, 0};
    const double limit = read(DCM_PixelPaddingRangeLimit).value_or(*value);
    return {std::min(*value, limit), std::max(*value, limit)};
}

} // namespace

DcmItem& settingsOfFrame(DcmDataset& dataset, int frame, const DcmTagKey& group)
{
    for (DcmItem* groups : {itemOf(&dataset, DCM_PerFrameFunctionalGroupsSequence, frame),
                            itemOf(&dataset, DCM_SharedFunctionalGroupsSequence)}) {
        if (DcmItem* item = itemOf(groups, group))
            return *item;
    }
    return dataset;
}

void showGrey(DcmDataset& dataset, const std::function<double(std::size_t)>& stored, const DicomRequest& request,
              DicomPicture& picture)
{
    picture.pixels.resize(std::size_t(picture.width) * picture.height);
    const bool isSigned = dicomNumber(dataset, DCM_PixelRepresentation) == 1;
    const std::pair<double, double> padding = paddingOf(dataset, isSigned);
    const auto isPadding = [&](double value) {
        return !request.keepsPadding && value >= padding.first && value <= padding.second;
    };
    DicomGrey grey{HUGE_VAL, -HUGE_VAL, dicomNumber(dataset, DCM_BitsStored), !dataset.tagExists(DCM_PixelData)};
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        if (const double value = stored(i); std::isfinite(value) && !isPadding(value)) {
            grey.lowest = std::min(grey.lowest, value);
            grey.highest = std::max(grey.highest, value);
        }
    }

    const ValueMap modality = modalityMap(dataset, picture.frame);
    const auto meant = [&](double value) { return modality ? modality(value) : value; };
    const bool hasNegatives = modality ? std::min(meant(grey.lowest), meant(grey.highest)) < 0 : isSigned;
    ValueMap interest = interestMap(dataset, picture.frame, hasNegatives);
    grey.isPlain = !modality && !isSigned && !grey.isFloat;
    grey.hasWindow = interest != nullptr;
    if (const auto levels = request.chooseLevels(grey)) {
        const double black = std::min(meant(levels->first), meant(levels->second));
        const double white = std::max(meant(levels->first), meant(levels->second));
        interest = [=](double value) { return (value - black) / (white - black); };
    }
    const bool isNegative = dicomText(dataset, DCM_PhotometricInterpretation) == "MONOCHROME1" ||
                            dicomText(dataset, DCM_PresentationLUTShape) == "INVERSE";
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const double share = std::fmin(std::fmax(interest(meant(stored(i))), 0), 1); // NaN becomes 0.
        picture.pixels[i] =
            isPadding(stored(i)) ? 0 : std::uint8_t(std::lround(255 * (isNegative ? 1 - share : share)));
    }
}

} // namespace vitrine
