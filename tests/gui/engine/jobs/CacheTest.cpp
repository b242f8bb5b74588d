#include "core/base/Memory.h"
#include "core/model/Trace.h"
#include "gui/engine/models/Explanations.h"
#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QSemaphore>
#include <QTemporaryDir>

#include <future>

using namespace vitrine;
using namespace vitrine::test;

class CacheTest : public QObject {
    Q_OBJECT

    static std::vector<float> scoresIn(Cache& cache, const RunSpec& spec)
    {
        CacheAccess access(cache);
        return tryGetRun(access, spec)->scores;
    }

    /// Whether `make()` is still there, unused, after something else has come into a cache of 1 MiB.
    template <typename Make>
    static bool staysInOneMebibyte(const Make& make)
    {
        Cache cache(1 << 20);
        const std::weak_ptr<const void> value =
            CacheAccess(cache).compute("value", [&](CacheAccess&) { return make(); });
        cache.trim();
        return !value.expired();
    }

private slots:
    void whatIsInUseStaysAndTheNewestOfTheRest()
    {
        Cache cache(3 << 20);
        const auto add = [&](const char* key, int mebibytes) {
            return CacheAccess(cache).compute(
                key, [=](CacheAccess&) { return std::vector<char>((mebibytes << 20) - 1000); });
        };
        const auto held = add("held", 20);
        std::vector<std::weak_ptr<const void>> others;
        for (const char* key : {"a", "b", "c", "d"})
            others.emplace_back(add(key, 1));
        cache.trim();
        QCOMPARE(add("held", 1), held);
        QVERIFY(others[0].expired());
        QCOMPARE(std::ranges::count(others, true, &std::weak_ptr<const void>::expired), 1);
    }

    void everyKindOfValueIsChargedItsSize()
    {
        QVERIFY(staysInOneMebibyte([] { return QImage(100, 100, QImage::Format_RGB32); }));
        QVERIFY(!staysInOneMebibyte([] { return QImage(2048, 2048, QImage::Format_RGB32); }));
        QVERIFY(!staysInOneMebibyte([] { return std::vector<std::vector<float>>(300, std::vector<float>(1000)); }));
        QVERIFY(!staysInOneMebibyte([] {
            return std::vector<PatchMap>(30, {{100, 100}, std::vector<float>(10'000)});
        }));
        QVERIFY(!staysInOneMebibyte([] { return Matrix(600, 600); }));
        QVERIFY(!staysInOneMebibyte([] { return QStringList(300, QString(2000, 'x')); }));
    }

    void valuesMadeAtOnceAreEachMadeOnce()
    {
        const QStringList keys{"a", "known", "b", "a", "c", "d", "e"};
        for (const auto& [atOnce, jobs] : {std::pair(1, 5), {2, 3}, {4, 2}, {8, 1}, {16, 5}}) {
            Cache cache;
            std::atomic<int> made = 0;
            const auto make = [&](int index, const Progress&) {
                ++made;
                return keys[index].toUpper();
            };
            CacheAccess waiting(cache);
            waiting.compute("known", [](CacheAccess&) { return QString("KNOWN"); });
            CacheAccess deferring(cache, {}, CacheAccess::Mode::Defer);
            QCOMPARE(std::ranges::count(deferring.tryGetEach(keys, atOnce, make), nullptr), 6);
            QCOMPARE(int(deferring.pendingJobs().size()), jobs);
            deferring.pendingJobs().front().run(waiting);
            const auto values = waiting.tryGetEach(keys, atOnce, make);
            for (int i = 0; i < keys.size(); ++i)
                QCOMPARE(*values[i], keys[i].toUpper());
            QCOMPARE(made.load(), 5);
        }
    }

    void twoTypesUnderOneKeyAreTwoValues()
    {
        Cache cache;
        CacheAccess access(cache);
        QCOMPARE(*access.compute("key", [](CacheAccess&) { return 7; }), 7);
        QCOMPARE(*access.compute("key", [](CacheAccess&) { return 0.5F; }), 0.5F);
    }

    void twoThreadsComputeAKeyOnce_data()
    {
        QTest::addColumn<bool>("firstFails");
        QTest::newRow("the first succeeds") << false;
        QTest::newRow("the first is cancelled") << true;
    }

    void twoThreadsComputeAKeyOnce()
    {
        QFETCH(bool, firstFails);
        Cache cache;
        QSemaphore firstBegan;
        QSemaphore secondBegan;
        bool overlapped = false;
        auto first = std::async(std::launch::async, [&] {
            CacheAccess(cache).compute("key", [&](CacheAccess&) {
                firstBegan.release();
                overlapped = secondBegan.tryAcquire(1, 200);
                return firstFails ? throw Cancelled() : 1;
            });
        });
        firstBegan.acquire();
        const int value = *CacheAccess(cache).compute("key", [&](CacheAccess&) {
            secondBegan.release();
            return 2;
        });
        first.wait();
        QVERIFY(!overlapped);
        QCOMPARE(value, firstFails ? 2 : 1);
    }

    void waitingForAnotherThreadCanBeCancelled()
    {
        Cache cache;
        QSemaphore began;
        QSemaphore mayEnd;
        auto slow = std::async(std::launch::async, [&] {
            CacheAccess(cache).compute("key", [&](CacheAccess&) {
                began.release();
                mayEnd.acquire();
                return 1;
            });
        });
        began.acquire();
        const QSemaphoreReleaser end(mayEnd);
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 CacheAccess(cache, {stop.get_token()}).compute("key", [](CacheAccess&) { return 2; }));
    }

    void deferredWorkIsNotedAndDoneOnce()
    {
        Cache cache;
        int calls = 0;
        const auto compute = [&](CacheAccess&) { return ++calls + 41; };
        CacheAccess deferring(cache, {}, CacheAccess::Mode::Defer);
        QVERIFY(!deferring.tryGet("answer", compute));
        QCOMPARE(calls, 0);
        CacheAccess waiting(cache);
        deferring.pendingJobs().at(0).run(waiting);
        QCOMPARE(*deferring.require("answer", compute), 42);
        QCOMPARE(calls, 1);
    }

    void idleRunsKeepNoModelBeyondTheBudget()
    {
        const QTemporaryDir folder;
        constexpr int room = 8; // for values as small as a fixture's
        Cache cache(room * (256 << 10));
        std::vector<std::weak_ptr<const void>> values;
        for (int i = 0; i < 10; ++i) {
            RunSpec spec = sceneOf().run;
            spec.model = copyModel("vit", folder.filePath(QString::number(i)));
            CacheAccess access(cache);
            const auto run = tryGetRun(access, spec);
            values.insert(values.end(), {run->model->model, run->trace});
        }
        cache.trim();
        const auto kept = std::ranges::count(values, false, &std::weak_ptr<const void>::expired);
        QVERIFY2(kept > 0 && kept <= room, qPrintable(QString::number(kept)));
    }

    void idleValuesGiveWayBeforeWorkIsRefused()
    {
        Cache cache;
        const std::weak_ptr<const void> idle = tryGetModel(*std::make_unique<CacheAccess>(cache), sceneOf().run);
        const auto needing = [](const auto& bytes) {
            return [=](CacheAccess&) {
                requireMemory(bytes(), "A large model", {});
                return 1;
            };
        };
        VERIFY_REFUSED(tryGetRun(*std::make_unique<CacheAccess>(cache), sceneOf("input-size=8000").run), "tokens");
        QVERIFY(!idle.expired());
        QVERIFY(!errorOf(
            [&] { CacheAccess(cache).compute("fits", needing([&] { return idle.expired() ? 0 : SIZE_MAX; })); }));
        VERIFY_REFUSED(CacheAccess(cache).compute("too large", needing([] { return SIZE_MAX; })), "of memory");
    }

    void overwrittenFilesAreReadAgain_data()
    {
        QTest::addColumn<QString>("named");
        QTest::addColumn<QString>("file");
        for (const char* named : {"", "/model.safetensors"})
            for (const char* file : {"model.safetensors", "config.json", "preprocessor_config.json", "photo.png"})
                QTest::addRow("%s in model%s", file, named) << named << file;
    }

    void overwrittenFilesAreReadAgain()
    {
        QFETCH(QString, named);
        QFETCH(QString, file);
        const QTemporaryDir folder;
        const RunSpec spec{{folder.filePath("photo.png")}, copyModel("vit", folder.path()) + named};
        QFile::copy(fixture("models/photo.png"), spec.photo.name);
        Cache cache;
        const std::vector<float> before = scoresIn(cache, spec);

        QByteArray bytes = contents(folder.filePath(file));
        overwrite(folder.filePath(file), file == "photo.png"           ? contents(fixture("photos/grey.8bit.png"))
                                         : file == "model.safetensors" ? negated(bytes)
                                         : file == "config.json"       ? bytes.replace("\"gelu\"", "\"relu\"")
                                                                       : bytes.replace("0.5", "0.4"));
        Cache empty;
        QVERIFY(scoresIn(empty, spec) != before);
        QCOMPARE(scoresIn(cache, spec), scoresIn(empty, spec));
    }

    void anotherKindOfScoresReadsNoWeightsAndRunsNoBlock()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto softmax = tryGetRun(access, sceneOf().run);
        CacheAccess deferring(cache, {}, CacheAccess::Mode::Defer);
        const auto sigmoid = tryGetRun(deferring, sceneOf("scores=sigmoid").run);
        QVERIFY(sigmoid && sigmoid->trace == softmax->trace);
        QVERIFY(std::abs(sigmoid->scores[3] - 1 / (1 + std::exp(-softmax->logits[3]))) < 1e-6);
    }

    void noFileIsLookedAtAndNoValueFreedUnderTheLock()
    {
        struct Watched {
            SourceFile source;
            std::shared_ptr<void> freed;
            static std::size_t bytes() { return 1; }
        };
        Cache cache;
        int uses = 0;
        QString stamp = "old";
        // Each of these would wait for ever if the lock were held.
        const auto useCache = [&] { uses += int(!cache.find<int>("other")); };
        const auto add = [&] {
            CacheAccess(cache).compute("value", [&](CacheAccess&) {
                return Watched{{"file", [&] { return useCache(), stamp; }}, {nullptr, [&](void*) { useCache(); }}};
            });
            stamp += "er";
            uses = 0;
        };
        add();
        QVERIFY(!cache.find<Watched>("value") && uses == 2);
        add();
        cache.reload("file");
        QCOMPARE(uses, 2);
    }

    void labelsAndClassesRunNoForwardPass()
    {
        const QTemporaryDir folder;
        Cache cache;
        int layersRun = 0;
        CacheAccess access(cache, {{}, [&](qint64, qint64) { ++layersRun; }});
        RunSpec spec = sceneOf().run;
        const auto first = tryGetRun(access, spec);
        const auto explainAll = [&](const std::shared_ptr<const Run>& run) {
            explain(access, run, Method::Rollout, 0, 0);
            if (run->spec.classes.isEmpty())
                explain(access, run, Method::Relevance, 0, 0);
        };
        explainAll(first);
        QVERIFY(std::exchange(layersRun, 0) > 0);

        QFile labels(spec.labels = folder.filePath("labels.txt"));
        QVERIFY(labels.open(QIODevice::WriteOnly));
        for (int i = 0; i < first->shape().classes; ++i)
            labels.write("name " + QByteArray::number(i) + '\n');
        labels.close();
        const auto renamed = tryGetRun(access, spec);
        explainAll(renamed);
        QCOMPARE(renamed->labels->full[1], "name 1");
        QCOMPARE(layersRun, 0);

        spec.labels.clear();
        for (const char* head : {"linear", "mlp"}) {
            spec.classes = fixture("classes/") + head + ".vitrine-classes";
            const auto taught = tryGetRun(access, spec);
            explainAll(taught);
            QCOMPARE(taught->scores.size(), 3);
            QCOMPARE(taught->trace, first->trace);
        }
        QCOMPARE(layersRun, 0);
    }
};

VITRINE_TEST(CacheTest)
#include "CacheTest.moc"
