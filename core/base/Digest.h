#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace vitrine {

/// 64-bit FNV-1a, a word at a time. Lessons and files of taught classes hold its results, so it may not change.
class Digest {
public:
    std::uint64_t value() const { return m_value; }

    void addWord(std::uint64_t word) { m_value = (m_value ^ word) * 0x100000001B3; }

    /// The bits of each float, by row.
    template <typename Tensor>
    void addValues(const Tensor& tensor)
    {
        for (const float each : std::span(tensor.data(), tensor.size()))
            addWord(std::bit_cast<std::uint32_t>(each));
    }

private:
    std::uint64_t m_value = 0xCBF29CE484222325;
};

} // namespace vitrine
