#include "gui/engine/folder/Pass.h"

#include "gui/scene/Text.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QScopeGuard>

namespace vitrine {
namespace {

constexpr int sliceMilliseconds = 500;
constexpr std::size_t mostNamedFailures = 20;

Warning unreadableWarning(const Pass::Status& status)
{
    const Error& first = status.failures[0];
    const QString others = status.unreadable == 1
                               ? QString("It is")
                               : QString::number(status.unreadable) + " photos that cannot be read are";
    return {first.subject(), first.cause() + ' ' + others.toStdString() + " left out."};
}

} // namespace

Pass::Status Pass::status() const
{
    const auto lock = lockResults();
    Status status = m_status;
    status.isDone = m_stages.empty();
    if (status.isDone)
        return status;
    status.doing = m_stages[0].doing;
    status.done = m_next;
    status.total = m_stages[0].photos.size();
    double cost = -m_stages[0].cost * m_next;
    for (const Stage& stage : m_stages)
        cost += stage.cost * double(stage.photos.size());
    if (m_secondsPerCost && cost > 0)
        status.secondsLeft = cost * *m_secondsPerCost;
    return status;
}

void Pass::add(Stage stage)
{
    const auto lock = lockResults();
    m_stages.push_back(std::move(stage));
}

void Pass::advance(CacheAccess& waiting)
{
    auto lock = lockResults();
    if (!m_turnEnded.wait(lock, waiting.progress().stop, [this] { return !m_isTaken; }))
        throw Cancelled();
    if (m_stages.empty())
        return;
    m_isTaken = true;
    const Stage& stage = m_stages[0];
    lock.unlock();
    const auto endTurn = qScopeGuard([this] {
        const auto ending = lockResults();
        m_isTaken = false;
        m_turnEnded.notify_all();
    });

    if (m_next < stage.photos.size()) {
        waiting.progress().report(m_next, stage.photos.size());
        runSlice(waiting, stage);
        // The last photos are shown before a long `then` starts.
        if (m_next < stage.photos.size() || stage.then)
            return;
    }
    m_store.reset();
    if (stage.then)
        stage.then(waiting.progress());
    const auto ending = lockResults();
    m_stages.pop_front();
    m_next = 0;
}

void Pass::runSlice(CacheAccess& waiting, const Stage& stage)
{
    if (!m_store)
        m_store = stage.measure.openStore();
    PhotoBatch batch{
        .progress = {waiting.progress().stop}, .first = m_next, .until = QDeadlineTimer(sliceMilliseconds)};
    batch.warned = [this](const Warnings& warnings) {
        const auto lock = lockResults();
        for (const Warning& warning : warnings)
            if (m_status.warnings.size() < 3 &&
                std::ranges::count(m_status.warnings, warning.cause, &Warning::cause) == 0)
                m_status.warnings.push_back(warning);
    };
    batch.failed = [this](int index, const Error& error) {
        if (!m_folder.isEmpty() && !QFileInfo::exists(m_folder))
            throw makeError(Error::Code::Read, m_folder, "The folder has gone.", "Put it back, and open it again.");
        const auto lock = lockResults();
        m_next = index + 1;
        ++m_status.unreadable;
        if (m_status.failures.size() < mostNamedFailures)
            m_status.failures.push_back(error);
    };

    QElapsedTimer clock;
    clock.start();
    measurePhotos(waiting.cache(), *m_store, stage.measure, stage.photos, batch,
                  [&](int index, const FeatureStore::Record& record) {
                      const auto lock = lockResults();
                      stage.use(index, record);
                      m_next = index + 1;
                  });
    const double pace = double(clock.nsecsElapsed()) / 1e9 / (stage.cost * std::max(1, m_next - batch.first));
    const auto lock = lockResults();
    m_secondsPerCost = std::lerp(m_secondsPerCost.value_or(pace), pace, 0.3);
}

void proceed(CacheAccess& access, const QString& key, const std::shared_ptr<Pass>& pass)
{
    while (!access.defers() && !pass->status().isDone)
        pass->advance(access);
    const Pass::Status status = pass->status();
    access.warn(status.warnings);
    if (!status.isDone) {
        access.reportStep(int(status.done), int(status.total) + 1);
        access.defer({key, [pass](CacheAccess& waiting) { pass->advance(waiting); }});
    } else if (status.unreadable > 0) {
        access.warn({unreadableWarning(status)});
    }
}

} // namespace vitrine
