#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/views/layout/ResolvedScene.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/export/web/Browser.h"
#include "tests/gui/export/web/Pages.h"

#include <QDir>
#include <QJsonArray>

using namespace vitrine;
using namespace vitrine::test;

/// A web page in Chromium, from a file and with no network.
class ViewerTest : public QObject {
    Q_OBJECT

    static constexpr QSize phone{360, 740};
    static constexpr QSize desktop{1280, 720};

    void open(const std::vector<Scene>& scenes, const QString& address = {}, const QString& words = "A lesson")
    {
        const QString file = m_folder.filePath(QString("page-%1.html").arg(++m_pages));
        writeFile(file, webPageOf(scenes, m_cache, words, words));
        m_browser->open(file, address);
    }

    /// The values of the large map.
    Vector shown()
    {
        const QJsonArray values = m_browser->evaluate("[...viewer.slide.sheet.values]").toArray();
        Vector row(values.size());
        for (int i = 0; i < values.size(); ++i)
            row[i] = float(values[i].toDouble());
        return row;
    }

    Vector npyOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        const QByteArray npy = encodeScene(scene, Format::Npy, access);
        const QByteArray values = npy.mid(npy.indexOf('\n', 10) + 1);
        return Eigen::Map<const Vector>(reinterpret_cast<const float*>(values.data()), values.size() / 4);
    }

    /// As a share of the peak.
    double errorAgainst(const Vector& expected) { return largestGap(shown(), expected) / expected.maxCoeff(); }

    QString captionOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        const Caption caption = ResolvedScene(scene, access, OutOfRange::Refuse).caption();
        return QStringList{caption.title, caption.subtitle.text(), caption.shows, caption.caveat}.join('|');
    }

    QString shownCaption()
    {
        return m_browser
            ->evaluate("['title', 'subtitle', 'shows', 'caveat'].map(id => element(id).textContent).join('|')")
            .toString();
    }

    QString address() { return m_browser->evaluate("location.hash").toString(); }
    bool overflows(int width) { return m_browser->evaluate("document.documentElement.scrollWidth").toInt() > width; }

    /// Of a 4 x 4 grid, counted from 1.
    static QPointF centreOf(int row, int column) { return {(column - 0.5) / 4, (row - 0.5) / 4}; }

    static void addScreens()
    {
        QTest::addColumn<QSize>("screen");
        QTest::newRow("phone") << phone;
        QTest::newRow("desktop") << desktop;
    }

    Cache m_cache;
    QTemporaryDir m_folder;
    std::unique_ptr<Browser> m_browser;
    int m_pages = 0;
    qsizetype m_knownProblems = 0;

private slots:
    void initTestCase()
    {
        if (Browser::program().isEmpty())
            QSKIP("There is no chromium or google-chrome here, so the web page's viewer is not tested.");
        m_browser = std::make_unique<Browser>();
    }

    void cleanupTestCase() { m_browser.reset(); }
    void init() { m_browser->setScreen(desktop, false); }

    void cleanup()
    {
        const QStringList problems = m_browser->problems().mid(m_knownProblems);
        m_knownProblems += problems.size();
        QVERIFY2(problems.isEmpty(), qPrintable(problems.join('\n')));
    }

    void everyFamilyGivesItsLibrarysAttention()
    {
        QStringList models =
            QDir(fixture("models/expected")).entryList(QDir::Files).replaceInStrings(".safetensors", "");
        models.removeIf([](const QString& name) { return !QFile::exists(fixture("models/" + name + "/config.json")); });
        QVERIFY(models.size() >= 20);
        std::vector<Scene> scenes;
        for (const QString& model : models)
            scenes.push_back(sceneOf({}, model));
        open(scenes);
        for (int slide = 0; slide < models.size(); ++slide) {
            const Expected expected = Expected::forModel(models[slide]);
            const int layer = int(expected.shape("attention")[0]) - 1;
            const Matrix attention = expected.matrix("attention", {layer, 1});
            m_browser->goTo(QString("slide=%1&layer=%2&head=2&query=1,2").arg(slide + 1).arg(layer + 1));
            const Eigen::Index patches = shown().size();
            QVERIFY(patches >= 4 && patches <= attention.rows());
            const double error = errorAgainst(attention.row(attention.rows() - patches + 1).tail(patches));
            QVERIFY2(error < 0.001, qPrintable(models[slide] + ": " + QString::number(error)));
        }
    }

    void eachSlideOpensOnItsScenesNumbersAndWords()
    {
        const QStringList all{"view=rollout",
                              "view=rollout layer=2-3 query=2,2 fusion=max discard=0.6",
                              "view=rollout fusion=min query=mean",
                              "view=rollout skip-layer=2 mute-head=3,1 shuffle=4",
                              "view=rollout input-size=40x24 query=3,5",
                              "view=attention layer=2",
                              "view=attention fusion=max query=mean",
                              "view=attention fusion=min query=mean direction=attended-by",
                              "view=attention fusion=max query=1,2 direction=attended-by mute-head=4,1",
                              "view=attention head=2 query=mean",
                              "view=attention head=3 query=mean direction=attended-by",
                              "view=attention layer=1 head=1 query=4,4 direction=attended-by mask=1,1"};
        std::vector<Scene> scenes;
        for (const QString& flags : all)
            scenes.push_back(sceneOf(flags));
        scenes.push_back(sceneOf("view=rollout query=reg2", "dinov2-registers"));
        scenes.push_back(sceneOf("view=attention query=dist", "deit"));
        scenes.push_back(sceneOf("view=rollout", "timm-avg"));
        for (const char* flags : {"view=rollout", "view=rollout fusion=max discard=0.5", "view=attention query=mean",
                                  "view=attention head=2 query=mean direction=attended-by"})
            scenes.push_back(sceneOf(flags, "timm-map"));
        scenes.push_back(sceneOf("view=rollout input-size=40x24", "dinov3"));
        open(scenes);
        for (const Scene& scene : scenes) {
            QCOMPARE(shownCaption(), captionOf(scene));
            QVERIFY2(errorAgainst(npyOf(scene)) < 0.001, qPrintable(shownCaption()));
            m_browser->press("PageDown");
        }
    }

    void aReaderTapsPatchesAndStepsThroughLayers_data() { addScreens(); }
    void aReaderTapsPatchesAndStepsThroughLayers()
    {
        QFETCH(QSize, screen);
        m_browser->setScreen(screen, screen == phone);
        open({sceneOf()});
        m_browser->tap("#map .seen", centreOf(2, 3));
        QTRY_VERIFY(address().contains("&head=") && address().endsWith("&query=2,3"));
        m_browser->tap("#views [value=rollout]");
        VERIFY_WITHIN(errorAgainst(npyOf(sceneOf("view=rollout query=2,3"))), 0.001);
        m_browser->tap("#stops :nth-child(2)");
        VERIFY_WITHIN(errorAgainst(npyOf(sceneOf("view=rollout query=2,3 layer=2"))), 0.001);
        QTRY_COMPARE(address(), "#view=rollout&layer=2&query=2,3");

        m_browser->tap("#views [value=heads]");
        m_browser->tap("#map .seen", centreOf(4, 1));
        Scene scene;
        for (int layer = 1; layer <= 4; ++layer) {
            const int head = layer % 3 + 1;
            m_browser->tap(QString("#stops :nth-child(%1)").arg(layer));
            m_browser->tap(QString(".tile:nth-child(%1)").arg(head));
            scene = sceneOf(QString("view=attention query=4,1 layer=%1 head=%2").arg(layer).arg(head));
            QTRY_COMPARE(shownCaption(), captionOf(scene));
            VERIFY_WITHIN(errorAgainst(npyOf(scene)), 0.001);
        }

        m_browser->slide("#map .seen", centreOf(3, 1), centreOf(3, 4));
        QCOMPARE(m_browser->text("#read-place"), "Row 3, column 4");
        QCOMPARE(m_browser->text("#read-value"), shareText(npyOf(scene)[11]));
        m_browser->lift();
        QTRY_COMPARE(address(), "#layer=4&head=2&query=4,1");
        QVERIFY(!overflows(screen.width()));

        open({sceneOf()}, "#layer=4&head=2&query=4,1");
        QCOMPARE(shownCaption(), captionOf(scene));
        QVERIFY(!m_browser->text("#facts").contains("high-norm")); // This model has none.
    }

    void theLinkIsCopiedOrElseShown_data() { addScreens(); }
    void theLinkIsCopiedOrElseShown()
    {
        QFETCH(QSize, screen);
        m_browser->setScreen(screen, screen == phone);
        open({sceneOf({}), sceneOf("view=heads layer=2 head=3 query=2,1")}, "#slide=2");
        QVERIFY(!overflows(screen.width()));
        QVERIFY(m_browser->evaluate("getComputedStyle(document.querySelector('.peak'), '::before').content")
                    .toString()
                    .contains("max"));

        // A page may not read the clipboard, so this notes what the browser has accepted.
        m_browser->evaluate("window.copied = new Promise((resolve) => {"
                            "  const write = navigator.clipboard.writeText.bind(navigator.clipboard);"
                            "  navigator.clipboard.writeText = (text) =>"
                            "    write(text).then(() => resolve(text), (error) => resolve(String(error)));"
                            "}); 0");
        m_browser->tap("#copy");
        const QUrl link(m_browser->evaluate("copied").toString());
        QVERIFY2(link.isLocalFile() && QFile::exists(link.toLocalFile()), qPrintable(link.toString()));
        for (const char* part : {"slide=2", "layer=2", "head=3", "query=2,1"})
            QVERIFY2(link.fragment().split('&').contains(part), qPrintable(link.fragment()));

        m_browser->evaluate("navigator.clipboard.writeText = () => Promise.reject(new Error()); 0");
        m_browser->tap("#copy");
        QVERIFY(m_browser->text("#problem").endsWith(link.fragment()));
    }

    void theKeyboardIsEnough()
    {
        open({sceneOf("view=patches"), sceneOf("view=heads layer=1 query=1,1")});
        for (const char* key : {"PageDown", "ArrowRight", "ArrowRight", "ArrowDown"})
            m_browser->press(key);
        m_browser->evaluate("element('map').focus()");
        for (const char* key : {"ArrowRight", "ArrowDown", "ArrowDown", "Enter"})
            m_browser->press(key);
        QTRY_COMPARE(address(), "#slide=2&layer=3&head=2&query=3,2");
        QCOMPARE(shownCaption(), captionOf(sceneOf("view=heads layer=3 head=2 query=3,2")));
    }

    void mapsLookAsTheyDoInAnExport()
    {
        const std::vector<Scene> scenes{sceneOf(),
                                        sceneOf("look=spotlight"),
                                        sceneOf("simple"),
                                        sceneOf("look=raw opacity=0.3"),
                                        sceneOf("view=attention head=2 colormap=viridis opacity=0.9 shuffle=2"),
                                        sceneOf("view=attention", "dinov2")};
        open(scenes);
        for (Scene scene : scenes) {
            scene.sheet.bare = true;
            scene.sheet.width = 640;
            CacheAccess access(m_cache);
            const auto small = [](const QImage& image) {
                return image.scaled(24, 24, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                    .convertToFormat(QImage::Format_RGB888);
            };
            const QImage exported = small(renderScene(scene, access));
            const QImage drawn = small(m_browser->screenshot("#map .picture"));
            double difference = 0;
            for (qsizetype i = 0; i < drawn.sizeInBytes(); ++i)
                difference += std::abs(drawn.constBits()[i] - exported.constBits()[i]);
            VERIFY_WITHIN(difference / double(drawn.sizeInBytes()), 3);
            m_browser->press("PageDown");
        }
    }

    void whatHasNoAttentionSaysSo()
    {
        open({sceneOf("skip-layer=2 mute-head=3,1")}, "#layer=3&head=1");
        QVERIFY(m_browser->text("#notice").startsWith("Head 1 of layer 3 is muted"));
        QCOMPARE(m_browser->text("#read-value"), "");
        m_browser->goTo("view=attention&layer=2");
        QVERIFY(m_browser->text("#notice").startsWith("Layer 2 is skipped"));
    }

    void anAddressThatThePageLacksIsNamed()
    {
        open({sceneOf()}, "#slide=2&layer=0&query=9,9&view=%3Cb%3E");
        QVERIFY(m_browser->text("#problem").contains("slide=2 and view=<b> and layer=0 and query=9,9"));
        QCOMPARE(shownCaption(), captionOf(sceneOf()));
    }

    void otherViewsShowTheirFigureAtEachStop_data() { addScreens(); }
    void otherViewsShowTheirFigureAtEachStop()
    {
        QFETCH(QSize, screen);
        m_browser->setScreen(screen, screen == phone, true);
        open({sceneOf("view=features layer=2")});
        QCOMPARE(shownCaption(), captionOf(sceneOf("view=features layer=2")));
        const QImage before = m_browser->screenshot("#figure");
        const QPoint margin(before.width() / 2, before.height() - 2);
        QCOMPARE(before.pixelColor(margin), Theme::of(true).stage);
        m_browser->tap("#stops :nth-child(4)");
        QCOMPARE(shownCaption(), captionOf(sceneOf("view=features layer=4")));
        QVERIFY(m_browser->screenshot("#figure") != before);
        QTRY_COMPARE(address(), "#layer=4");
        QVERIFY(!overflows(screen.width()));

        m_browser->tap("#theme");
        QTRY_COMPARE(m_browser->screenshot("#figure").pixelColor(margin), Theme::of(false).stage);
    }

    void usersTextStaysText()
    {
        const QString text = "</title></script><!--<script>console.log(1)</script><img src=x>&lt;\\\"${1}$&";
        const QString labels = m_folder.filePath("labels.txt");
        writeFile(labels, (text + '\n').repeated(10).toUtf8());
        std::vector<Scene> scenes{sceneOf(), sceneOf("view=lens")};
        for (Scene& scene : scenes) {
            scene.run.labels = labels;
            scene.sheet.title = scene.sheet.caption = text;
        }
        m_browser->setScreen(phone, true);
        open(scenes, {}, text);
        for (const char* selector : {"title", "#page-title", "#title", "#notes-text", "#shows"})
            QCOMPARE(m_browser->text(selector), text);
        QVERIFY(m_browser->text("#classes bdi").startsWith("</title></script>"));
        QVERIFY(!overflows(phone.width()));
        m_browser->press("PageDown");
        QVERIFY(m_browser->text("#figure").contains("</title>"));
    }

    void aQuestionComesBeforeItsAnswer()
    {
        WebPage page("A lesson");
        CacheAccess access(m_cache);
        page.addSlide(sceneOf("view=rollout"), access, Slide{.notes = "The answer", .hidden = HiddenPart::Both});
        page.addSlide(sceneOf("view=patches"), access);
        writeFile(m_folder.filePath("asking.html"), page.html());
        m_browser->setScreen(desktop, false);
        m_browser->open(m_folder.filePath("asking.html"));
        const auto shows = [&](const char* words) {
            return m_browser->evaluate("document.body.innerText").toString().contains(words);
        };
        QVERIFY(shows("Reveal") && !shows("The answer") && !shows("%"));
        m_browser->press("PageDown");
        QVERIFY(!shows("Reveal") && shows("The answer") && shows("%"));
        QTRY_VERIFY(address().startsWith("#slide=1&") && address().endsWith("&revealed"));
        m_browser->press("PageDown");
        m_browser->press("PageUp");
        m_browser->tap("#reveal");
        QVERIFY(shows("The answer"));
    }

    void itWorksInsideAnotherPage()
    {
        open({sceneOf("view=patches"), sceneOf("view=attention")});
        const QString inner = QString::fromUtf8(contents(m_folder.filePath(QString("page-%1.html").arg(m_pages))));
        const QString outer =
            "<div id='stage' aria-busy='false'></div><iframe srcdoc=\"" + inner.toHtmlEscaped() + "\"></iframe>";
        writeFile(m_folder.filePath("outer.html"), outer.toUtf8());
        m_browser->open(m_folder.filePath("outer.html"));
        const QJsonValue outcome = m_browser->evaluate(R"(
            frames[0].dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown'}));
            new Promise(done => setTimeout(done, 400)).then(() =>
                ['slide-number', 'problem'].map(id => frames[0].document.getElementById(id).textContent).join('|')))");
        QCOMPARE(outcome.toString(), "2 / 2|");
    }
};

VITRINE_TEST(ViewerTest)
#include "ViewerTest.moc"
