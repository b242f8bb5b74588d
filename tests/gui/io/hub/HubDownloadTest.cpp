#include "gui/io/hub/Hub.h"
#include "tests/gui/io/Helpers.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Runner.h"

#include <QSemaphore>
#include <future>

using namespace vitrine;
using namespace vitrine::test;

class HubDownloadTest : public QObject {
    Q_OBJECT

    static QByteArray downloadWeights(const Progress& progress = {})
    {
        return contentOf(hub::downloadModel(FakeHub::repo, progress) + "/model.safetensors");
    }

    // All that a killed download leaves behind.
    static void leavePartial(const FakeHub& fake, const QByteArray& bytes)
    {
        QDir().mkpath(fake.cached("blobs"));
        writeFile(fake.weightsBlob() + ".incomplete", bytes);
    }

private slots:
    void reportsBytes()
    {
        const FakeHub fake;
        QList<qint64> steps;
        QSet<qint64> totals;
        downloadWeights({.listener = [&](qint64 done, qint64 total) {
            steps += done;
            totals += total;
        }});
        QVERIFY(std::ranges::is_sorted(steps));
        QCOMPARE(steps.first(), 0);
        QCOMPARE(steps.last(), 300'000);
        QCOMPARE(totals, QSet<qint64>{300'000});
    }

    void aModelThatReadsTextBringsItsTokenizer_data()
    {
        QTest::addColumn<QByteArray>("type");
        QTest::addColumn<QByteArrayList>("names");
        QTest::newRow("CLIP") << QByteArray("clip") << QByteArrayList{"tokenizer.json"};
        QTest::newRow("older CLIP") << QByteArray("clip") << QByteArrayList{"vocab.json", "merges.txt"};
        QTest::newRow("SigLIP") << QByteArray("siglip") << QByteArrayList{"spiece.model"};
        QTest::newRow("SigLIP 2") << QByteArray("siglip") << QByteArrayList{"tokenizer.model"};
        QTest::newRow("none") << QByteArray("siglip") << QByteArrayList();
    }

    void aModelThatReadsTextBringsItsTokenizer()
    {
        QFETCH(QByteArray, type);
        QFETCH(QByteArrayList, names);
        FakeHub fake;
        fake.files["config.json"] = QByteArray(R"({"model_type": "TYPE"})").replace("TYPE", type);
        for (const QByteArray& name : names)
            fake.files[name] = "the tokens of " + name;
        hub::downloadModel(FakeHub::repo);
        QVERIFY(hub::findModel(FakeHub::repo));

        for (const QByteArray& name : names) { // Python leaves such a snapshot when it loads only the model.
            QVERIFY(QFile::remove(fake.snapshot() + '/' + name));
            QVERIFY(!hub::findModel(FakeHub::repo));
            QCOMPARE(contentOf(hub::downloadModel(FakeHub::repo) + '/' + name), fake.files[name]);
        }
    }

    void survivesAnyNumberOfCuts()
    {
        FakeHub fake;
        fake.onStoreReply = [](int, HttpReply& reply) { reply.cutAfter = 40'000; };
        QCOMPARE(downloadWeights(), fake.weights());
        // Qt may drop bytes that arrive together with the cut, and those are asked for again.
        QByteArrayList ranges = fake.storeRanges();
        ranges.erase(std::unique(ranges.begin(), ranges.end()), ranges.end());
        QCOMPARE(ranges.join(' '), " bytes=40000- bytes=80000- bytes=120000- bytes=160000- bytes=200000- "
                                   "bytes=240000- bytes=280000-");
    }

    void resumesWhatWasLeft_data()
    {
        QTest::addColumn<int>("kept");
        QTest::addColumn<QByteArray>("tail");
        QTest::addColumn<QByteArrayList>("ranges");
        QTest::newRow("half") << 1000 << QByteArray() << QByteArrayList{"bytes=1000-"};
        QTest::newRow("all") << 300'000 << QByteArray() << QByteArrayList{};
        QTest::newRow("damaged") << 1000 << QByteArray("junk") << QByteArrayList{"bytes=1004-", ""};
        QTest::newRow("too long") << 300'000 << QByteArray("junk") << QByteArrayList{""};
    }
    void resumesWhatWasLeft()
    {
        QFETCH(int, kept);
        QFETCH(QByteArray, tail);
        QFETCH(QByteArrayList, ranges);
        const FakeHub fake;
        leavePartial(fake, fake.weights().left(kept) + tail);
        QCOMPARE(downloadWeights(), fake.weights());
        QCOMPARE(fake.storeRanges(), ranges);
    }

    void survivesAnIgnoredRange()
    {
        FakeHub fake;
        leavePartial(fake, fake.weights().left(1000));
        fake.onStoreReply = [&](int, HttpReply& reply) { reply = {.body = fake.weights()}; };
        QCOMPARE(downloadWeights(), fake.weights());
        QCOMPARE(fake.storeRanges().size(), 1);
    }

    void retriesPassingRefusals()
    {
        FakeHub fake;
        const QList<HttpReply> refusals{{403}, {429, {{"RateLimit", "\"resolvers\";r=0;t=0"}}}, {503}};
        fake.onStoreReply = [&](int index, HttpReply& reply) { reply = refusals.value(index, reply); };
        QCOMPARE(downloadWeights(), fake.weights());
        QCOMPARE(fake.storeRanges().size(), 4);
    }

    void neverKeepsCorruptBytes()
    {
        FakeHub fake;
        fake.onStoreReply = [](int, HttpReply& reply) { reply.body[5000] ^= 1; };
        VERIFY_REFUSED(downloadWeights(), "arrived damaged");
        QVERIFY(!hub::findModel(FakeHub::repo));
        QVERIFY(hub::cachedBytes(FakeHub::repo) < 100);
    }

    void cancelsAStalledDownloadAndResumes()
    {
        FakeHub fake;
        fake.onStoreReply = [](int index, HttpReply& reply) {
            if (index == 0)
                reply = {.body = reply.body, .cutAfter = 50'000, .stalls = true};
        };
        std::stop_source source;
        const auto stopAtTheStall = [&](qint64 done, qint64) {
            if (done == 50'000)
                source.request_stop();
        };
        QVERIFY(isCancelled([&] { downloadWeights({source.get_token(), stopAtTheStall}); }));
        QVERIFY(!hub::findModel(FakeHub::repo));
        QCOMPARE(downloadWeights(), fake.weights());
        QCOMPARE(fake.storeRanges().last(), "bytes=50000-");
    }

    void twoCopiesShareOneDownload()
    {
        FakeHub fake;
        // The store holds its reply back until one copy has reported twice, which it does only while it waits.
        QSemaphore waiting;
        fake.onStoreReply = [&](int, HttpReply&) { waiting.acquire(); };
        const auto copy = [&] {
            int reports = 0;
            return downloadWeights({.listener = [&](qint64, qint64) { waiting.release(++reports == 2 ? 1 : 0); }});
        };
        auto other = std::async(std::launch::async, copy);
        QCOMPARE(copy(), fake.weights());
        QCOMPARE(other.get(), fake.weights());
        QCOMPARE(fake.storeRanges().size(), 1);
    }

    void keepsWhatFittedOnTheDisk()
    {
        SKIP_ON_WINDOWS(FileSizeLimit::absent);
        const FakeHub fake;
        const auto downloadUnderLimit = [] {
            const FileSizeLimit limit(70'000);
            downloadWeights();
        };
        VERIFY_REFUSED(downloadUnderLimit(), "file-size limit");
        QCOMPARE(downloadWeights(), fake.weights());
        QCOMPARE(fake.storeRanges().last(), "bytes=70000-");
    }

    void refusesWhatCannotFit()
    {
        FakeHub fake;
        fake.onHubReply = [](const HttpRequest&, HttpReply& reply) {
            if (reply.status == 302)
                reply.headers["X-Linked-Size"] = "900000000000000000";
        };
        VERIFY_REFUSED(downloadWeights(), "The disk is too full");
        QVERIFY(fake.storeRanges().isEmpty());
    }

    void sendsTheTokenToTheHubAlone()
    {
        const FakeHub fake;
        writeFile(qEnvironmentVariable("HF_HOME") + "/token", QByteArray("made-up\n"));
        downloadWeights();
        for (const HttpRequest& request : fake.hubServer().requests())
            QCOMPARE(request.headers.value("authorization"), "Bearer made-up");
        QCOMPARE(fake.storeRanges().size(), 1);
        QVERIFY(!fake.storeServer().requests().front().headers.contains("authorization"));
    }

    void goesOnWithoutARejectedToken()
    {
        for (const QByteArray place : {"HF_TOKEN", "/token"}) {
            FakeHub fake;
            if (place == "HF_TOKEN")
                qputenv("HF_TOKEN", "expired");
            else
                writeFile(qEnvironmentVariable("HF_HOME") + place, QByteArray("expired"));
            fake.onHubReply = [](const HttpRequest& request, HttpReply& reply) {
                if (request.headers.contains("authorization"))
                    reply = {401, {{"X-Error-Message", "Invalid credentials in Authorization header"}}};
            };
            Warnings warnings;
            QCOMPARE(hub::downloadModel(FakeHub::repo, {}, &warnings), fake.snapshot());
            QCOMPARE(warnings.size(), 1U);
            QVERIFY(QByteArray::fromStdString(warnings[0].cause).contains(place));
            VERIFY_REFUSED(hub::downloadModel("maker/private"), "rejected your access token");
            VERIFY_REFUSED(hub::downloadModel("maker/private"), place);
        }
    }

    void withholdsTheTokenWhenTold()
    {
        const FakeHub fake;
        qputenv("HF_TOKEN", "made-up");
        qputenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
        Warnings warnings;
        hub::downloadModel(FakeHub::repo, {}, &warnings);
        QVERIFY(warnings.empty());
        VERIFY_REFUSED(hub::downloadModel("maker/private"), "unset HF_HUB_DISABLE_IMPLICIT_TOKEN");
        for (const HttpRequest& request : fake.hubServer().requests())
            QVERIFY(!request.headers.contains("authorization"));
    }

    void explainsRefusals()
    {
        const QList<std::pair<HttpReply, QString>> cases{
            {{401, {{"X-Error-Code", "GatedRepo"}}}, "gated. Accept its terms"},
            {{403}, "no such model, or it is private"},
            {{404}, "no such model"},
            {{503, {{"Retry-After", "0"}}}, "The hub is busy (HTTP 503)"},
            {{429, {{"Retry-After", "280"}}}, "Try again in 280 seconds"},
            {{.body = "<html>Sign in to the hotel's network</html>"}, "does not answer as a model hub"},
            {{200, {{"X-Repo-Commit", "../x"}, {"ETag", QByteArray(40, 'a')}}}, "no valid commit"},
        };
        for (const auto& entry : cases) {
            FakeHub fake;
            fake.onHubReply = [&](const HttpRequest&, HttpReply& reply) { reply = entry.first; };
            VERIFY_REFUSED(downloadWeights(), entry.second);
        }
        const FakeHub fake;
        VERIFY_REFUSED(hub::downloadModel("maker/typo"), "Check the spelling");
    }

    void passesOnWhyATokenIsNotEnough()
    {
        FakeHub fake;
        qputenv("HF_TOKEN", "made-up");
        fake.onHubReply = [](const HttpRequest&, HttpReply& reply) {
            reply = {403, {{"X-Error-Message", "Enable access to gated repositories."}}};
        };
        VERIFY_REFUSED(downloadWeights(), "says: Enable access to gated repositories.");
    }

    void explainsAnUnreachableHub()
    {
        const FakeHub fake;
        const QUrl closed = LoopbackServer({}).url();
        qputenv("HF_ENDPOINT", closed.toEncoded());
        VERIFY_REFUSED(downloadWeights(), "Check the connection");
    }
};

VITRINE_TEST(HubDownloadTest)
#include "HubDownloadTest.moc"
