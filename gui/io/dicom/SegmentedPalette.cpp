// A segmented palette (DICOM PS3.3 C.7.9.2) is a list of segments, each an opcode, a length and its data.

#include "gui/io/dicom/DicomSteps.h"

#include <array>
#include <cmath>

namespace vitrine {
namespace {

class SegmentExpander {
public:
    SegmentExpander(std::vector<Uint16> data, int bytesPerValue) : m_data(std::move(data)), m_bytes(bytesPerValue) {}

    std::vector<Uint16> expand() &&
    {
        // An odd number of bytes is padded.
        for (std::size_t at = 0; at + 1 < m_data.size();)
            at = expandSegment(at, true);
        return std::move(m_table);
    }

private:
    static void require(bool isValid)
    {
        if (!isValid)
            throw DicomRefusal{DicomPicture::Status::Damaged, "its segmented palette is not valid"};
    }

    Uint16 valueAt(std::size_t at) const
    {
        require(at < m_data.size());
        return m_data[at];
    }

    /// Returns where the next segment starts.
    std::size_t expandSegment(std::size_t at, bool mayCopy)
    {
        const int opcode = valueAt(at++);
        const int length = valueAt(at++);
        require(m_table.size() <= 65536 && ++m_segments <= 1 << 20);
        if (opcode == 0) {
            for (int i = 0; i < length; ++i)
                m_table.push_back(valueAt(at++));
            return at;
        }
        if (opcode == 1) {
            require(!m_table.empty());
            const double from = m_table.back();
            for (int i = 1; i <= length; ++i)
                m_table.push_back(Uint16(std::lround(from + (valueAt(at) - from) * i / length)));
            return at + 1;
        }
        require(opcode == 2 && mayCopy);
        std::size_t offset = 0;
        for (int byte = 0; byte < 4; byte += m_bytes)
            offset |= std::size_t(valueAt(at++)) << 8 * byte;
        offset /= m_bytes;
        for (int i = 0; i < length; ++i)
            offset = expandSegment(offset, false);
        return at;
    }

    std::vector<Uint16> m_data;
    int m_bytes;
    int m_segments = 0;
    std::vector<Uint16> m_table;
};

} // namespace

void expandSegmentedPalette(DcmDataset& dataset)
{
    const std::array<std::array<DcmTagKey, 3>, 3> colours{
        {{DCM_SegmentedRedPaletteColorLookupTableData, DCM_RedPaletteColorLookupTableDescriptor,
          DCM_RedPaletteColorLookupTableData},
         {DCM_SegmentedGreenPaletteColorLookupTableData, DCM_GreenPaletteColorLookupTableDescriptor,
          DCM_GreenPaletteColorLookupTableData},
         {DCM_SegmentedBluePaletteColorLookupTableData, DCM_BluePaletteColorLookupTableDescriptor,
          DCM_BluePaletteColorLookupTableData}}};
    for (const auto& [segmented, descriptor, plain] : colours) {
        const Uint16* words = nullptr;
        unsigned long count = 0;
        if (dataset.findAndGetUint16Array(segmented, words, &count).bad() || !words)
            continue;
        Uint16 bits = 16;
        dataset.findAndGetUint16(descriptor, bits, 2);
        std::vector<Uint16> data;
        for (const Uint16 word : std::vector(words, words + count)) {
            if (bits == 8)
                data.insert(data.end(), {Uint16(word & 255), Uint16(word >> 8)});
            else
                data.push_back(word);
        }
        const std::vector<Uint16> table = SegmentExpander(std::move(data), bits == 8 ? 1 : 2).expand();
        dataset.putAndInsertUint16Array(plain, table.data(), table.size());
        dataset.findAndDeleteElement(segmented);
    }
}

} // namespace vitrine
