#pragma once

#include "core/analysis/PatchMap.h"

#include <ranges>

// What the cache charges for a value: all the memory that the value keeps alive. A struct that holds containers needs a
// member bytes() or an overload of bytesOf, and does not compile without one.
namespace vitrine {

template <typename T>
std::size_t bytesOf(const T& value)
{
    if constexpr (requires { value.bytes(); }) {
        return value.bytes();
    } else if constexpr (requires { value.sizeInBytes(); }) { // QImage
        return value.sizeInBytes();
    } else if constexpr (requires { typename T::Scalar; }) { // Eigen
        return value.size() * sizeof(typename T::Scalar);
    } else if constexpr (!std::ranges::sized_range<T>) {
        static_assert(std::is_trivially_copyable_v<T>, "Give this type a bytes() or an overload of bytesOf.");
        return sizeof(T);
    } else if constexpr (std::is_trivially_copyable_v<std::ranges::range_value_t<T>>) {
        return std::ranges::size(value) * sizeof(std::ranges::range_value_t<T>);
    } else {
        std::size_t total = 0;
        for (const auto& element : value)
            total += sizeof(element) + bytesOf(element);
        return total;
    }
}

template <typename... Parts>
std::size_t totalBytes(const Parts&... parts)
{
    return (bytesOf(parts) + ...);
}

inline std::size_t bytesOf(const PatchMap& map)
{
    return totalBytes(map.values, map.hidden, map.groups);
}

} // namespace vitrine
