#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/base/Progress.h"
#include "tests/support/Runner.h"

#include <QRegularExpression>

#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

using namespace vitrine;

namespace {

bool visitsEachIndexOnce(int count)
{
    std::vector<std::atomic<int>> visits(count);
    parallelFor(count, [&](int index) { ++visits[index]; });
    return std::all_of(visits.begin(), visits.end(), [](const auto& times) { return times == 1; });
}

} // namespace

class BaseTest : public QObject {
    Q_OBJECT

private slots:
    // Each loop ends about when its caller stops looking and goes to sleep.
    void noWakingIsMissed()
    {
        std::atomic<int> calls = 0;
        for (int round = 0; round < 1000; ++round)
            parallelFor(2, [&](int index) {
                const auto end =
                    std::chrono::steady_clock::now() + std::chrono::microseconds(index == 0 ? 50 : 1000 + round / 10);
                while (std::chrono::steady_clock::now() < end) {
                }
                ++calls;
            });
        QCOMPARE(calls.load(), 2000);
    }

    void aThreadsOwnValuesAreWholeWhenDestroyed()
    {
        static std::atomic<int> whole = 0;
        struct Witness {
            std::array<int, 4> values{1, 2, 3, 4};
            ~Witness() { whole += int(values == std::array{1, 2, 3, 4}); }
        };
        for (int i = 0; i < 20; ++i)
            std::jthread([] { [[maybe_unused]] thread_local const Witness witness; }).join();
        QCOMPARE(whole.load(), 20);
    }

    void init() { setThreadCount(4); }

    void loopVisitsEachIndexOnce()
    {
        for (const int threads : {1, 2, 7, 3}) {
            setThreadCount(threads);
            for (const int count : {0, 1, 2, 5, 1000})
                QVERIFY(visitsEachIndexOnce(count));
        }
    }

    void loopUsesEveryThread()
    {
        std::atomic<int> arrived = 0;
        std::vector<std::thread::id> ids(4);
        parallelFor(4, [&](int index) {
            ids[index] = std::this_thread::get_id();
            for (++arrived; arrived < 4;)
                std::this_thread::yield();
        });
        QCOMPARE(std::set(ids.begin(), ids.end()).size(), 4U);
    }

    void othersTakeOverASlowThreadsIndices()
    {
        for (const int slow : {0, 5, 19}) {
            std::atomic<int> done = 0;
            parallelFor(20, [&](int index) {
                while (index == slow && done < 19)
                    std::this_thread::yield();
                ++done;
            });
            QCOMPARE(done.load(), 20);
        }
    }

    void oneThreadIsTheCaller()
    {
        setThreadCount(0);
        QCOMPARE(threadCount(), 1);
        std::atomic<int> elsewhere = 0;
        const std::thread::id caller = std::this_thread::get_id();
        parallelFor(100, [&](int) { elsewhere += std::this_thread::get_id() != caller; });
        QCOMPARE(elsewhere.load(), 0);
    }

    void loopsNest()
    {
        std::atomic<int> complete = 0;
        parallelFor(8, [&](int) { complete += visitsEachIndexOnce(50); });
        QCOMPARE(complete.load(), 8);
    }

    void severalThreadsMayLoopAtOnce()
    {
        std::atomic<int> complete = 0;
        const auto caller = [&] {
            for (int i = 0; i < 200; ++i)
                complete += visitsEachIndexOnce(20);
        };
        {
            const std::jthread first(caller), second(caller), third(caller);
        }
        QCOMPARE(complete.load(), 600);
    }

    void backgroundWorkLeavesThePoolToWhatIsAwaited()
    {
        const auto threadsOf = [](Priority priority) {
            return std::async(std::launch::async,
                              [=] {
                                  const PriorityScope scope(priority);
                                  std::atomic<int> elsewhere = 0;
                                  parallelFor(64, [&, own = std::this_thread::get_id()](int) {
                                      elsewhere += int(std::this_thread::get_id() != own);
                                  });
                                  return availableThreads() == 1 && elsewhere == 0 ? 1 : threadCount();
                              })
                .get();
        };
        QCOMPARE(threadsOf(Priority::Background), 4);
        {
            const PriorityScope awaited(Priority::Awaited);
            QCOMPARE(threadsOf(Priority::Background), 1);
            QCOMPARE(threadsOf(Priority::Normal), 4);
        }
        QCOMPARE(threadsOf(Priority::Background), 4);
    }

    void loopRethrowsAndRecovers()
    {
        const auto failing = [](int index) {
            if (index == 37)
                throw Error(Error::Code::Read, "", "Broken.");
        };
        VERIFY_REFUSED(parallelFor(100, failing), "Broken.");
        QVERIFY(visitsEachIndexOnce(100));
    }

    void errorReadsAsSentences()
    {
        const Error error(Error::Code::ModelMissing, "vit-b16", "It is not here.", "Download it.");
        QCOMPARE(error.what(), "vit-b16: It is not here. Download it.");
        QCOMPARE(error.codeName(), "model_missing");
        QCOMPARE(Error(Error::Code::Usage, "", "Wrong.").what(), "Wrong.");
    }

    void progressReportsUntilCancelled()
    {
        std::stop_source source;
        std::vector<std::int64_t> seen;
        const Progress progress{source.get_token(), [&](std::int64_t done, std::int64_t) { seen.push_back(done); }};
        progress.report(1, 3);
        source.request_stop();
        bool cancelled = false;
        try {
            progress.report(2, 3);
        } catch (const Cancelled&) {
            cancelled = true;
        }
        QVERIFY(cancelled);
        QCOMPARE(seen, std::vector<std::int64_t>{1});
    }

    void memoryIsRefusedWithBothAmounts()
    {
        QVERIFY(!test::errorOf([] { requireMemory(1'000'000, "Small", ""); }));
        const auto error = test::errorOf([] { requireMemory(500'000'000'000'000, "Vast", "Ask for less."); });
        QVERIFY(error && error->code() == Error::Code::Limit);
        const QRegularExpression words(R"(^Vast: It needs 500000\.0 GB .* [\d.]+ [MG]B is free\. Ask for less\.$)");
        QVERIFY2(words.match(error->what()).hasMatch(), error->what());
    }
};

VITRINE_TEST(BaseTest)
#include "BaseTest.moc"
