#pragma once

#include <string>

namespace vitrine {

class Trace;

/// Returns what a web page computes a layer's attention from. For each head that is int16 q [T, d], int16 k [T, d] and
/// float32 weights [d], little-endian, such that a score is the sum of q * k * weight.
std::string packAttention(const Trace& trace, int layer);

} // namespace vitrine
