#pragma once

#include "gui/engine/jobs/Cache.h"
#include "gui/engine/jobs/CacheSize.h"

#include <algorithm>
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
    /// The files behind the values that were asked for.
    const SourceFiles& sources() const { return m_sources; }
    void addSource(const SourceFile& source) { m_sources.push_back(source); }

    /// For work that is too quick to defer. `compute(inquiry)` returns the value.
    template <typename Compute>
    auto now(const QString& key, const Compute& compute)
    {
        using T = std::invoke_result_t<Compute, Inquiry&>;
        const auto make = [&] { return compute(*this); };
        return hold(m_cache.findOrMake<T>(key, m_progress, make, [](const T& value) { return bytesOf(value); }));
    }

    /// Null if deferred. `compute` may then run later on another thread, so it captures by value.
    template <typename Compute>
    auto want(const QString& key, const Compute& compute)
    {
        if (m_mode == Mode::Wait)
            return now(key, compute);
        auto known = hold(m_cache.find<std::invoke_result_t<Compute, Inquiry&>>(key));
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
    std::shared_ptr<const T> hold(std::shared_ptr<const T> value)
    {
        if (!value || std::count(m_held.begin(), m_held.end(), value) > 0)
            return value;
        m_held.push_back(value);
        if constexpr (requires { value->source; })
            if (value->source.currentStamp)
                addSource(value->source);
        return value;
    }

    Cache& m_cache;
    Progress m_progress;
    Mode m_mode;
    std::vector<std::shared_ptr<const void>> m_held;
    SourceFiles m_sources;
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

} // namespace vitrine
