#include "gui/io/FileNames.h"
#include "gui/io/hub/Hub.h"
#include "tests/gui/io/Helpers.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Runner.h"

using namespace vitrine;
using namespace vitrine::test;

class HubReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void parses()
    {
        const QMap<QString, QStringList> spellings{
            {"a/b.c",
             {"a/b.c", " a/b.c\n", "a/b.c@main", "hf-hub:a/b.c", "hf_hub:a/b.c", "hf://a/b.c", "huggingface.co/a/b.c",
              "https://huggingface.co/a/b.c/", "https://hf.co/a/b.c?library=timm#use", "https://hf.co/a/b.c.git",
              "http://www.huggingface.co/a/b.c/tree/main", "https://huggingface.co/a/b.c/discussions/3"}},
            {"a/b@v1.0",
             {"a/b@v1.0", "hf-hub:a/b@v1.0", "https://huggingface.co/a/b/tree/v1.0/",
              "https://huggingface.co/a/b/blob/v1.0/config.json",
              "https://huggingface.co/a/b/resolve/v1.0/model.safetensors?download=true"}},
            {"a/b@refs/pr/2",
             {"a/b@refs/pr/2", "hf.co/a/b/tree/refs%2Fpr%2F2", "hf.co/a/b/blob/refs/pr/2/config.json"}},
            {"",
             {"", "vit-b16", "a/b/c", "./a", "a/b@", "a/b@../c", "a/b@c@d", "https://huggingface.co/a", "hf.co/a",
              "https://huggingface.co/datasets/a/b", "https://example.org/a/b", "https://hf.co.example.org/a/b"}},
        };
        Warnings warnings;
        for (const QString& reference : spellings.keys()) {
            for (const QString& text : spellings[reference])
                QCOMPARE(text + " is " + hub::parseReference(text, &warnings).value_or(""), text + " is " + reference);
        }
        QVERIFY(warnings.empty());
        QCOMPARE(hub::parseReference("hf.co/a/b/tree/main/checkpoint-5", &warnings).value_or(""), "a/b");
        QVERIFY(warnings.size() == 1 && QString::fromStdString(warnings[0].cause).contains("checkpoint-5"));
    }

    void downloadsARevision_data()
    {
        QTest::addColumn<QString>("revision");
        for (const char* revision : {"v1", "refs/pr/2", FakeHub::commit})
            QTest::newRow(revision) << QString(revision);
    }
    void downloadsARevision()
    {
        QFETCH(QString, revision);
        const FakeHub fake;
        const QString reference = "maker/model@" + revision;
        QVERIFY(!hub::findModel(reference));
        QCOMPARE(hub::downloadModel(reference), fake.snapshot());
        QCOMPARE(fake.hubServer().requests().front().path,
                 "/maker/model/resolve/" + QUrl::toPercentEncoding(revision) + "/config.json");
        QCOMPARE(QFile::exists(fake.cached("refs/" + revision)), revision != FakeHub::commit);
        QCOMPARE(hub::findModel(reference).value_or(""), fake.snapshot());
        QVERIFY(!hub::findModel(FakeHub::repo));
        const qint64 size = fake.files.values().join().size();
        QCOMPARE(hub::cachedBytes(reference), size);
        QCOMPARE(hub::removeModel(reference), size);
        QVERIFY(!hub::findModel(reference));
    }

    void removesOneRevisionAlone()
    {
        FakeHub fake;
        hub::downloadModel(FakeHub::repo);
        fake.files["config.json"] = "{}";
        fake.onHubReply = [](const HttpRequest&, HttpReply& reply) {
            reply.headers["X-Repo-Commit"] = QByteArray(40, 'a');
        };
        hub::downloadModel("maker/model@v1");
        QCOMPARE(hub::removeModel("maker/model@v2"), 0);
        // Without symbolic links, each revision has its own copy of every file.
        QCOMPARE(hub::removeModel("maker/model@v1"), isWindows ? fake.files.values().join().size() : 2);
        QVERIFY(hub::findModel(FakeHub::repo));
    }

    void namesAMissingRevision()
    {
        FakeHub fake;
        fake.onHubReply = [](const HttpRequest&, HttpReply& reply) {
            reply = {404, {{"X-Error-Code", "RevisionNotFound"}}};
        };
        VERIFY_REFUSED(hub::downloadModel("maker/model@v9"), "no branch, tag or commit v9");
    }
};

VITRINE_TEST(HubReferenceTest)
#include "HubReferenceTest.moc"
