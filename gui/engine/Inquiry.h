#pragma once

#include "core/base/Progress.h"
#include "gui/engine/Cache.h"

#include <vector>

namespace vitrine {

/// Thrown by a deferring Inquiry when something that is needed has not been computed yet.
struct Pending : std::exception {};

/// One piece of work's access to the cache. A waiting Inquiry computes what is missing. A deferring one only notes it,
/// so the window can draw what it has, compute the rest elsewhere and ask again. Both keep what they touch alive.
class Inquiry {
public:
    enum class Mode { Wait, Defer };

    struct Wish {
        QString key;
        std::function<void(Inquiry& waiting)> fulfil;
    };

    explicit Inquiry(Cache& cache, Progress progress = {}, Mode mode = Mode::Wait)
        : m_cache(cache), m_progress(std::move(progress)), m_mode(mode)
    {
    }

    Cache& cache() const { return m_cache; }
    const Progress& progress() const { return m_progress; }
    const std::vector<Wish>& wishes() const { return m_wishes; }

    /// For work that is too quick to defer. `compute(inquiry)` returns the value.
    template <typename Compute>
    auto now(const QString& key, const Compute& compute)
    {
        using T = std::invoke_result_t<Compute, Inquiry&>;
        if (auto known = lookUp<T>(key))
            return known;
        m_cache.trim();
        const std::shared_ptr<const T> value(new T(compute(*this)));
        std::size_t bytes = 0;
        if constexpr (requires { value->bytes(); })
            bytes = value->bytes();
        m_cache.insert(key, value, bytes);
        m_held.push_back(value);
        return value;
    }

    /// Null if deferred. `compute` may then run later on another thread, so it captures by value.
    template <typename Compute>
    auto want(const QString& key, const Compute& compute)
    {
        if (m_mode == Mode::Wait)
            return now(key, compute);
        auto known = lookUp<std::invoke_result_t<Compute, Inquiry&>>(key);
        if (!known)
            m_wishes.push_back({key, [key, compute](Inquiry& waiting) { waiting.now(key, compute); }});
        return known;
    }

    /// Throws Pending if deferred.
    template <typename Compute>
    auto need(const QString& key, const Compute& compute)
    {
        auto value = want(key, compute);
        if (!value)
            throw Pending();
        return value;
    }

private:
    template <typename T>
    std::shared_ptr<const T> lookUp(const QString& key)
    {
        const Cache::Value value = m_cache.find(key);
        if (value)
            m_held.push_back(value);
        return std::static_pointer_cast<const T>(value);
    }

    Cache& m_cache;
    Progress m_progress;
    Mode m_mode;
    std::vector<Cache::Value> m_held;
    std::vector<Wish> m_wishes;
};

/// Joins its parts, strings or numbers, into a cache key.
template <typename... Parts>
QString cacheKey(const Parts&... parts)
{
    const auto text = [](const auto& part) {
        if constexpr (std::is_convertible_v<decltype(part), QString>)
            return QString(part);
        else
            return QString::number(double(part), 'g', 17);
    };
    return ((text(parts) + '\n') + ...);
}

/// Changes when the file does.
QString fileKey(const QString& path);

} // namespace vitrine
