#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

// Pictures of high dynamic range (ITU-R BT.2100) become ordinary ones. The video module uses this too, so it is all
// in a header.

namespace vitrine {

struct HighRange {
    bool isHlg = false;  ///< The transfer function is HLG, or else PQ.
    bool isWide = false; ///< The primaries are BT.2020's.

    bool operator==(const HighRange&) const = default;
};

/// From the code points of ITU-T H.273. Nothing for an ordinary transfer function.
inline std::optional<HighRange> highRangeOf(int primaries, int transfer)
{
    return transfer == 16 || transfer == 18 ? std::optional(HighRange{transfer == 18, primaries != 1}) : std::nullopt;
}

/// Reference white, at 203 cd/m² (ITU-R BT.2408), is the unit of light. Light up to the knee is kept as it is, and all
/// above it is pressed into the rest of the range, by one factor for the three colours.
class ToneMap {
public:
    explicit ToneMap(HighRange range) : m_range(range), m_light(steps + 1), m_hlgGain(steps + 1), m_levels(steps + 1)
    {
        for (int i = 0; i <= steps; ++i) {
            const double share = double(i) / steps;
            m_light[i] = float(range.isHlg ? hlgSceneLight(share) : pqLight(share) / referenceWhite);
            m_hlgGain[i] = float(1000 / referenceWhite * std::pow(share, 0.2)); // The display has 1,000 cd/m².
            m_levels[i] = std::uint8_t(std::lround(255 * std::pow(share, 1 / 2.4)));
        }
    }

    HighRange range() const { return m_range; }

    /// From `count` pixels of 16-bit RGB, each `step` samples after the last, to 8-bit RGB.
    void apply(const std::uint16_t* from, int step, int count, std::uint8_t* to) const
    {
        constexpr float knee = 0.75F;
        for (; count > 0; --count, from += step, to += 3) {
            std::array light{m_light[from[0]], m_light[from[1]], m_light[from[2]]};
            const auto [red, green, blue] = light;
            const float gain = m_range.isHlg ? m_hlgGain[indexOf(0.2627F * red + 0.6780F * green + 0.0593F * blue)] : 1;
            if (m_range.isWide) {
                light = {1.6605F * red - 0.5876F * green - 0.0728F * blue,
                         -0.1246F * red + 1.1329F * green - 0.0083F * blue,
                         -0.0182F * red - 0.1006F * green + 1.1187F * blue};
            }
            const float peak = gain * std::max({light[0], light[1], light[2]});
            const float excess = peak - knee;
            const float pressed = excess > 0 ? (knee + (1 - knee) * excess / (excess + 1 - knee)) / peak : 1;
            for (int colour = 0; colour < 3; ++colour)
                to[colour] = m_levels[indexOf(light[colour] * gain * pressed)];
        }
    }

private:
    static constexpr int steps = 65535;
    static constexpr double referenceWhite = 203;

    static long indexOf(float share) { return long(std::clamp(share, 0.0F, 1.0F) * steps); }

    /// Returns the light of a PQ signal, in cd/m².
    static double pqLight(double signal)
    {
        const double root = std::pow(signal, 1 / 78.84375);
        return 10'000 * std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
    }

    static double hlgSceneLight(double signal)
    {
        return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    }

    HighRange m_range;
    std::vector<float> m_light;
    std::vector<float> m_hlgGain;
    std::vector<std::uint8_t> m_levels;
};

} // namespace vitrine
