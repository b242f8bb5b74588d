#include "core/model/Trace.h"
#include "gui/engine/models/Run.h"
#include "tests/gui/export/web/Pages.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// What a page's file holds. ViewerTest opens it in a browser.
class WebPageTest : public QObject {
    Q_OBJECT

    /// Decoded, and decompressed where they are compressed.
    static QByteArrayList attachmentsOf(const QByteArray& html)
    {
        QByteArrayList all;
        for (const auto& match : QRegularExpression("id=\"attachment-[^>]*>([^<]*)<").globalMatch(html)) {
            const QByteArray bytes = QByteArray::fromBase64(match.captured(1).toLatin1());
            all << (bytes.startsWith("\x78\x9C") ? qUncompress(QByteArray(4, '\0') + bytes) : bytes);
        }
        return all;
    }

    Cache m_cache;

private slots:
    void aRunIsStoredOnce()
    {
        const auto count = [&](const std::vector<Scene>& scenes) {
            return attachmentsOf(webPageOf(scenes, m_cache)).size();
        };
        const auto one = count({sceneOf()});
        QCOMPARE(count({sceneOf(), sceneOf("view=heads layer=2"), sceneOf("view=attention colormap=grey")}), one);
        // Four layers and a photo
        QCOMPARE(count({sceneOf(), sceneOf("shuffle=1")}), one + 5);
    }

    void onlyOneRunsAttentionIsLive()
    {
        const auto isLive = [&](const Scene& scene) { return webPageOf({scene}, m_cache).contains("\"live\":"); };
        QVERIFY(isLive(sceneOf("view=heads")));
        Scene comparison = sceneOf();
        comparison.compareModel = fixture("models/deit");
        QVERIFY(!isLive(comparison));
        Scene grid = sceneOf();
        grid.figure.columns.assign(maximumColumns, {.view = "rollout"});
        QVERIFY(!isLive(grid));
        QVERIFY(!isLive(sceneOf("view=text line=Words")));
    }

    void aPageCarriesNoMetadataAndNoFolder()
    {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("secret-folder"));
        QImage photo(fixture("models/photo.png"));
        photo.setText("Author", "secret-author");
        const QString commented = folder.filePath("secret-folder/commented.png");
        const QString turned = folder.filePath("secret-folder/turned.jpg");
        QVERIFY(photo.save(commented));
        QVERIFY(QFile::copy(fixture("photos/jpeg6.turned.jpg"), turned));
        QVERIFY(contents(commented).contains("secret-author") && contents(turned).contains("Exif"));

        std::vector<Scene> scenes;
        for (const QString& path : {commented, turned})
            for (const char* flags : {"view=rollout", "view=patches", "view=relevance"}) {
                scenes.push_back(sceneOf(flags));
                scenes.back().run.photo.name = path;
            }
        scenes.back().comparePhoto.name = commented;
        const QByteArray html = webPageOf(scenes, m_cache);
        const QByteArrayList attachments = attachmentsOf(html);
        QVERIFY(attachments.join().contains("<svg") && attachments.join().contains("JFIF"));
        for (const QByteArray& part : attachments + QByteArrayList{html})
            for (const QByteArray& secret : {QByteArray("secret-"), QByteArray("Exif\0", 5), fixture("").toUtf8()})
                QVERIFY2(!part.contains(secret), secret);
    }

    void aRunThatIsTooLargeIsRefusedBeforeItIsMade()
    {
        const Scene scene = sceneOf("input-size=320");
        const auto refusal = errorOf([&] { webPageOf({scene}, m_cache); });
        QVERIFY(refusal && refusal->code() == Error::Code::Limit);
        QVERIFY2(QString(refusal->what()).contains(QRegularExpression(R"(1,601 tokens.* [\d.]+ MB.*--input-size 296)")),
                 refusal->what());
        CacheAccess access(m_cache);
        QVERIFY(!m_cache.find<Trace>(tryPlanRun(access, scene.run)->key));
        QVERIFY(webPageOf({sceneOf("input-size=296")}, m_cache).size() < maximumPageBytes);
    }

    void aChoiceThatTheModelLacksIsRefused() { VERIFY_REFUSED(webPageOf({sceneOf("layer=9")}, m_cache), "1 to 4"); }
};

VITRINE_TEST(WebPageTest)
#include "WebPageTest.moc"
