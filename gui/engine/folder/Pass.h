#pragma once

#include "gui/engine/folder/PhotoMeasure.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace vitrine {

/// Long work on many photos, in stages, whose results can be shown as they come. It lives in the cache, and whoever
/// needs it takes it a little further, so it goes on from where it was left.
class Pass {
public:
    struct Status {
        bool isDone = false;
        QString doing; ///< The stage in progress, with its photos that are done and all of them.
        qsizetype done = 0;
        qsizetype total = 0;
        std::optional<double> secondsLeft; ///< For the stages that are known so far.
        qsizetype unreadable = 0;
        std::vector<Error> failures; ///< The first few of those.
        Warnings warnings;           ///< The first of each kind.
    };

    virtual ~Pass() = default;
    Status status() const;
    /// Works for about half a second. One thread at a time does, and the others wait.
    void advance(CacheAccess& waiting);
    /// The memory that its results will take.
    virtual std::size_t bytes() const = 0;

protected:
    struct Stage {
        QString doing;
        QStringList photos;
        PhotoMeasure measure;
        MeasureUse use;  ///< It is called with the results locked.
        double cost = 1; ///< In forward passes a photo.
        /// It is called once the photos are done, and may add stages. If it is cancelled, it is called again.
        std::function<void(const Progress&)> then;
    };

    /// The photos lie in `folder`. If that goes away, the work fails.
    explicit Pass(QString folder) : m_folder(std::move(folder)) {}
    void add(Stage stage);
    [[nodiscard]] std::unique_lock<std::mutex> lockResults() const { return std::unique_lock(m_mutex); }

private:
    void runSlice(CacheAccess& waiting, const Stage& stage);

    QString m_folder;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_turnEnded;
    bool m_isTaken = false;
    std::deque<Stage> m_stages;
    int m_next = 0; ///< In the first stage.
    std::unique_ptr<FeatureStore> m_store;
    std::optional<double> m_secondsPerCost;
    Status m_status;
};

/// A waiting access finishes the pass. A deferring one notes its next slice as a job.
void proceed(CacheAccess& access, const QString& key, const std::shared_ptr<Pass>& pass);

template <typename T>
struct CachedPass {
    std::shared_ptr<T> pass;

    std::size_t bytes() const { return pass->bytes(); }
};

/// Finds the pass in the cache, or makes it as T(waitingAccess, arguments...), and proceeds. May throw Pending.
template <typename T, typename... Arguments>
std::shared_ptr<const T> passOf(CacheAccess& access, const QString& key, const Arguments&... arguments)
{
    const auto cached = access.require(
        key, [=](CacheAccess& waiting) { return CachedPass<T>{std::make_shared<T>(waiting, arguments...)}; });
    proceed(access, key, cached->pass);
    return {cached, cached->pass.get()};
}

} // namespace vitrine
