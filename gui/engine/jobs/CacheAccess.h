#pragma once

#include "core/base/Parallel.h"
#include "core/base/Warning.h"
#include "gui/engine/jobs/Cache.h"
#include "gui/engine/jobs/CacheSize.h"

#include <QStringList>

#include <algorithm>
#include <vector>

namespace vitrine {

class Smoothing;

/// Thrown by a deferring CacheAccess when something that is needed has not been computed yet.
struct Pending : std::exception {};

/// One piece of work's access to the cache. A waiting CacheAccess computes what is missing. A deferring one only notes
/// it, so the window can draw what it has, compute the rest elsewhere and ask again. Both keep what they touch alive.
class CacheAccess {
public:
    enum class Mode { Wait, Defer };

    struct PendingJob {
        QString key;
        std::function<void(CacheAccess& waiting)> run;
    };

    explicit CacheAccess(Cache& cache, Progress progress = {}, Mode mode = Mode::Wait)
        : m_cache(cache), m_progress(std::move(progress)), m_mode(mode)
    {
    }

    Cache& cache() const { return m_cache; }
    const Progress& progress() const { return m_progress; }
    const std::vector<PendingJob>& pendingJobs() const { return m_pendingJobs; }
    /// The share of a figure's steps that came before its first pending job.
    double shareDone() const { return m_shareDone; }
    /// Set for a frame of a moving picture; otherwise null. What is computed for such a frame is transient.
    const std::shared_ptr<Smoothing>& smoothing() const { return m_smoothing; }
    void setSmoothing(std::shared_ptr<Smoothing> smoothing) { m_smoothing = std::move(smoothing); }
    /// What is computed from now on is not kept once it is idle, as suits the runs of a folder's many photos.
    void keepNothing() { m_keepsNothing = true; }
    bool defers() const { return m_mode == Mode::Defer; }
    /// Notes work whose results gather in a value that the cache has already. An urgent job goes before the others.
    void defer(PendingJob job, bool isUrgent = false)
    {
        m_pendingJobs.insert(isUrgent ? m_pendingJobs.begin() : m_pendingJobs.end(), std::move(job));
    }

    /// The files behind the values that were asked for.
    const SourceFiles& sources() const { return m_sources; }
    void addSource(const SourceFile& source) { m_sources.push_back(source); }
    /// What was assumed or left out in reading them, each once.
    const Warnings& warnings() const { return m_warnings; }

    /// For a figure of many jobs, before each step.
    void reportStep(int done, int total)
    {
        m_progress.report(done, total);
        if (m_pendingJobs.empty())
            m_shareDone = double(done) / total;
    }

    void warn(const Warnings& warnings)
    {
        for (const Warning& warning : warnings)
            if (std::ranges::count(m_warnings, warning) == 0)
                m_warnings.push_back(warning);
    }

    /// For work that is too quick to defer. `compute(access)` returns the value.
    template <typename Make>
    auto compute(const QString& key, const Make& make)
    {
        using T = std::invoke_result_t<Make, CacheAccess&>;
        return hold(findOrMake<T>(key, [&] { return make(*this); }));
    }

    /// Null if deferred. `compute` may then run later on another thread, so it captures by value.
    template <typename Make>
    auto tryGet(const QString& key, const Make& make)
    {
        if (m_mode == Mode::Wait)
            return compute(key, make);
        auto known = hold(m_cache.find<std::invoke_result_t<Make, CacheAccess&>>(key));
        if (!known)
            m_pendingJobs.push_back({key, [key, make](CacheAccess& waiting) { waiting.compute(key, make); }});
        return known;
    }

    /// Does what tryGet does for each key, and reports its steps. `make(index, progress)` returns a value. A job makes
    /// `atOnce` of the missing values, each on a thread of its own.
    template <typename Make>
    auto tryGetEach(const QStringList& keys, int atOnce, const Make& make)
    {
        using T = std::invoke_result_t<Make, int, const Progress&>;
        std::vector<int> missing;
        for (int i = 0; i < keys.size(); ++i)
            if (!hold(m_cache.find<T>(keys[i])) && keys.indexOf(keys[i]) == i)
                missing.push_back(i);

        for (auto next = missing.begin(); next != missing.end();) {
            // A few that are left would leave most threads idle, so those take turns.
            const auto left = int(missing.end() - next);
            const std::vector<int> batch(next, next + (2 * left > atOnce ? std::min(left, atOnce) : 1));
            next += std::ssize(batch);
            reportStep(batch.front(), int(keys.size()));
            const auto job = [keys, batch, make](CacheAccess& waiting) { waiting.computeAtOnce<T>(keys, batch, make); };
            defers() ? defer({keys[batch.front()], job}) : job(*this);
        }

        std::vector<std::shared_ptr<const T>> values;
        for (const QString& key : keys)
            values.push_back(hold(m_cache.find<T>(key)));
        return values;
    }

    /// Throws Pending if deferred.
    template <typename Make>
    auto require(const QString& key, const Make& make)
    {
        auto value = tryGet(key, make);
        if (!value)
            throw Pending();
        return value;
    }

private:
    template <typename T, typename Make>
    std::shared_ptr<const T> findOrMake(const QString& key, const Make& make) const
    {
        return m_cache.findOrMake<T>(
            key, m_progress, make, [](const T& value) { return bytesOf(value); }, m_smoothing || m_keepsNothing);
    }

    template <typename T, typename Make>
    void computeAtOnce(const QStringList& keys, const std::vector<int>& indices, const Make& make)
    {
        std::vector<std::shared_ptr<const T>> made(indices.size());
        parallelFor(int(indices.size()), [&](int i) {
            made[i] = findOrMake<T>(keys[indices[i]], [&] { return make(indices[i], Progress{m_progress.stop}); });
        });
        for (const auto& value : made)
            hold(value);
    }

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
    std::shared_ptr<Smoothing> m_smoothing;
    bool m_keepsNothing = false;
    std::vector<std::shared_ptr<const void>> m_held;
    SourceFiles m_sources;
    Warnings m_warnings;
    std::vector<PendingJob> m_pendingJobs;
    double m_shareDone = 0;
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
