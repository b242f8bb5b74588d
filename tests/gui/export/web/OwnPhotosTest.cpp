#include "core/analysis/Attention.h"
#include "core/analysis/Explanation.h"
#include "core/model/Backward.h"
#include "core/model/PackedModel.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/Run.h"
#include "gui/io/Module.h"
#include "gui/io/SafeFile.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/gui/export/web/Browser.h"
#include "tests/gui/export/web/Firefox.h"
#include "tests/gui/export/web/Pages.h"

#include <QBuffer>
#include <QImageWriter>
#include <QJsonArray>

using namespace vitrine;
using namespace vitrine::test;

/// The model in a web page, on photos that the page has never seen. VITRINE_PAGE_MODEL adds a real model's folder.
class OwnPhotosTest : public QObject, CommandShell {
    Q_OBJECT

    static Scene withOwnPhotos(Scene scene)
    {
        scene.sheet.ownPhotos = true;
        return scene;
    }

    static QImage unseenPhoto(QSize size)
    {
        return QImage(VITRINE_SAMPLES "/coffee.png").scaled(size).convertToFormat(QImage::Format_RGB888);
    }

    static QByteArray encoded(const QImage& photo, const char* format, QImageIOHandler::Transformations turn = {})
    {
        QBuffer file;
        QImageWriter writer(&file, format);
        writer.setTransformation(turn);
        writer.setText("Artist", "A private name");
        writer.write(photo);
        return file.data();
    }

    /// Returns a script that pastes the file, and waits for the page.
    static QString pasting(const QByteArray& file)
    {
        return QString(R"((async () => {
            const bytes = Uint8Array.from(atob("%1"), (letter) => letter.charCodeAt(0));
            dispatchEvent(Object.assign(new Event("paste"), { clipboardData: { files: [new Blob([bytes])] } }));
            do await new Promise((done) => setTimeout(done, 5));
            while (document.querySelector("[aria-busy=true]"));
        })())")
            .arg(QString(file.toBase64()));
    }

    static Vector rowOf(const QJsonValue& list)
    {
        Vector row(list.toArray().size());
        for (int i = 0; i < row.size(); ++i)
            row[i] = float(list[i].toDouble());
        return row;
    }

    /// Returns the largest difference, as a share of the map's peak.
    static double mapError(const QJsonValue& shown, const std::vector<float>& map)
    {
        const Eigen::Map<const Vector> expected(map.data(), Eigen::Index(map.size()));
        return largestGap(rowOf(shown), expected) / expected.maxCoeff();
    }

    void type(const QString& field, const QString& text)
    {
        m_browser->evaluate(QString("element('%1').value = %2[0]; element('%1').oninput()")
                                .arg(field, QString(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact))));
    }

    Cache m_cache;
    std::unique_ptr<Browser> m_browser;

private slots:
    void initTestCase()
    {
        if (Browser::program().isEmpty() || moduleFile("browser.wasm").isEmpty())
            QSKIP("There is no chromium here, or scripts/build-browser-module has not been run.");
        m_browser = std::make_unique<Browser>();
    }

    void cleanupTestCase() { m_browser.reset(); }
    void cleanup() { QVERIFY2(m_browser->problems().isEmpty(), qPrintable(m_browser->problems().join('\n'))); }

    void itsNumbersAreTheProgramsOnRoundedWeights_data()
    {
        QTest::addColumn<bool>("inFirefox");
        QTest::newRow("Chromium") << false;
        QTest::newRow("Firefox") << true;
    }

    void itsNumbersAreTheProgramsOnRoundedWeights()
    {
        QFETCH(bool, inFirefox);
        if (inFirefox && firefoxProgram().isEmpty())
            QSKIP("Debian's firefox-esr is not installed.");
        std::vector<Scene> scenes;
        for (const char* flags : {"", "shuffle=3", "no-positions mute-head=1,1 skip-layer=2"})
            scenes.push_back(withOwnPhotos(sceneOf(QString("view=rollout ") + flags)));
        for (const char* model : {"deit", "timm-avg", "timm-map"})
            scenes.push_back(withOwnPhotos(sceneOf("view=rollout", model)));
        if (const QString real = qEnvironmentVariable("VITRINE_PAGE_MODEL"); !real.isEmpty()) {
            scenes.push_back(scenes[0]);
            scenes.back().run.model = real;
        }
        const std::vector photos{unseenPhoto({301, 200}), unseenPhoto({90, 157})};
        const QString script = QString(R"((async () => {
            const results = [];
            const shown = async (state) => {
                viewer.slide.change(state);
                while (document.querySelector("[aria-busy=true]")) await new Promise((done) => setTimeout(done, 5));
                return [...viewer.slide.sheet.values];
            };
            for (let slide = 0; slide < page.slides.length; ++slide) {
                viewer.turnTo(slide);
                await (slide % 2 ? %2 : %1);
                const { run, lab } = viewer.slide;
                const [layer, token] = [run.layers.length - 1, lab.own.live.readOutToken];
                const result = { token, logits: lab.result.reply.logits, classIndex: lab.classIndex, heads: [] };
                result.rollout = await shown({ view: "rollout", layer, token });
                result.relevance = await shown({ view: "relevance" });
                for (let head = 0; head < run.heads; ++head)
                    result.heads.push(await shown({ view: "heads", layer, head, token: run.tokens.length - 2 }));
                results.push(result);
            }
            return results;
        })())")
                                   .arg(pasting(encoded(photos[0], "png")), pasting(encoded(photos[1], "png")));
        const QByteArray page = webPageOf(scenes, m_cache);
        writeFile(inFolder("numbers.html"), page);
        if (!inFirefox)
            m_browser->open(inFolder("numbers.html"));
        const QJsonValue results = inFirefox ? evaluateInFirefox(page, script) : m_browser->evaluate(script);

        for (int slide = 0; slide < int(scenes.size()); ++slide) {
            const QJsonValue shown = results[slide];
            const RunSpec& spec = scenes[slide].run;
            CacheAccess access(m_cache);
            const Model model = unpackModel(packModel(*tryGetRun(access, spec)->model->model));
            const Trace trace(model, modelInput(model, photos[slide % 2], {}), {.experiments = spec.experiments});
            const int token = shown["token"].toInt();
            const int layer = trace.layers() - 1;
            const Gradients gradients = backward(model, trace, shown["classIndex"].toInt());
            const double logits = largestGap(rowOf(shown["logits"]), trace.output().logits);
            double maps = std::max(mapError(shown["rollout"], rollout(trace, token, {.lastLayer = layer}).values),
                                   mapError(shown["relevance"], relevance(gradients, trace.geometry(), token).values));
            for (int head = 0; head < trace.heads(); ++head) {
                const Vector row = trace.attentionRow({layer, head}, int(trace.hidden(0).rows()) - 2);
                const int patches = trace.geometry().grid().rows * trace.geometry().grid().columns;
                maps = std::max(maps, mapError(shown["heads"][head], {row.end() - patches, row.end()}));
            }
            qInfo("Slide %d: logits %.1e, maps %.1e", slide + 1, logits, maps);
            VERIFY_WITHIN(logits, 2e-4);
            VERIFY_WITHIN(maps, 0.01);
        }
    }

    void workThatEndsInAnyOrderShowsWhatWasAskedLast()
    {
        writeFile(inFolder("order.html"), webPageOf({withOwnPhotos(sceneOf("view=rollout"))}, m_cache));
        m_browser->open(inFolder("order.html"));
        // Every reply of the worker and every decoded photo is held back, and a seeded choice lets one through.
        const QJsonValue faults = m_browser->evaluate(R"((async () => {
            const held = [];
            let running = 0, seed = 1;
            const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
            for (const [owner, name, isHeld] of [[runner, "post", true], [Image.prototype, "decode", true],
                                                 [window, "alteredPhoto", false]]) {
                const work = owner[name];
                owner[name] = async function (...values) {
                    ++running;
                    const value = await work.apply(this, values).finally(() => --running);
                    if (isHeld) await new Promise((release) => held.push(release));
                    return value;
                };
            }
            const rest = async () => {
                do await new Promise((done) => setTimeout(done));
                while (running > 0);
            };
            const release = () => held.splice(below(held.length || 1), 1).forEach((go) => go());
            const finish = async () => {
                for (await rest(); held.length > 0; await rest()) release();
                const { slide, lab } = viewer;
                return JSON.stringify([element("subtitle").textContent, lab.result.reply.logits, slide.sheet.values]);
            };
            const { lab } = viewer;
            const acts = [() => element("shuffle").click(), () => element("positions").click(),
                          () => viewer.slide.explain(below(3)), release, release, release];
            const faults = [];
            viewer.slide.explain(0);
            for (let round = 0; round < 30; ++round) {
                for (let step = 0; step < 10; ++step, await rest()) acts[below(acts.length)]();
                const shown = await finish();
                if (document.querySelector("[aria-busy=true]")) faults.push(`Round ${round} stays busy.`);
                lab.run();
                if (shown !== await finish()) faults.push(`Round ${round} differs from an undisturbed run.`);
            }
            return faults.join(" ");
        })())");
        QCOMPARE(faults.toString("no value"), "");
    }

    void aPhotoArrivesUprightAndOtherFilesChangeNothing()
    {
        writeFile(inFolder("files.html"), webPageOf({withOwnPhotos(sceneOf("view=rollout"))}, m_cache));
        m_browser->open(inFolder("files.html"));
        const QString size = "`${viewer.lab.result.reply.width} ${viewer.lab.result.reply.height}`";
        const QByteArray turned = encoded(unseenPhoto({2048, 1024}), "jpg", QImageIOHandler::TransformationRotate90);
        m_browser->evaluate(pasting(turned));
        QCOMPARE(m_browser->evaluate(size).toString(), "512 1024");
        for (const QByteArray& bad : {QByteArray(), QByteArray("%PDF-1.4"), turned.left(40)}) {
            m_browser->evaluate(pasting(bad));
            QVERIFY(m_browser->text("#problem").contains("no photo that this browser can read"));
            QCOMPARE(m_browser->evaluate(size).toString(), "512 1024");
        }
    }

    void aLackOfMemoryIsSaidAndPasses()
    {
        writeFile(inFolder("memory.html"), webPageOf({withOwnPhotos(sceneOf("view=rollout"))}, m_cache));
        Browser small({"--js-flags=--wasm-max-mem-pages=400"});
        small.open(inFolder("memory.html"));
        small.evaluate("viewer.lab.own.input = [1000, 1000]");
        small.tap("#shuffle");
        QVERIFY2(small.text("#problem").contains("memory"), qPrintable(small.text("#problem")));
        small.evaluate("viewer.lab.own.input = [32, 32]");
        small.tap("#shuffle");
        QVERIFY(small.text("#subtitle").endsWith("shuffled with seed 2"));
    }

    void homeworkOutlivesAReloadAndIsCollected()
    {
        Lesson lesson;
        for (const char* flags : {"view=rollout", "view=heads layer=2"}) {
            lesson.slides.push_back(captureSlide(sceneOf(flags)));
            lesson.slides.back().question = QString("<b>Why %1?</b>").arg(lesson.slides.size());
        }
        writeFile(inFolder("work.vitrine-lesson"), encodeLesson(lesson));
        QCOMPARE(shell("vitrine export work.vitrine-lesson --own-photos --model $M -o work.html").status, 0);
        m_browser->setScreen({390, 800}, true);
        m_browser->open(inFolder("work.html"));
        QCOMPARE(m_browser->text("#question"), "<b>Why 1?</b>");
        m_browser->evaluate(pasting(encoded(unseenPhoto({120, 120}), "jpg")));
        m_browser->tap("[value=paint]");
        m_browser->slide("#map", {0.2, 0.4}, {0.8, 0.4});
        m_browser->lift();
        type("answer", "=1+1");
        QVERIFY(m_browser->text("#subtitle").endsWith("4 patches masked"));
        const QString verdict = m_browser->text("#verdict");
        m_browser->evaluate("window.confirm = () => false");
        m_browser->tap("#example");

        m_browser->open(inFolder("work.html"), "?again");
        QCOMPARE(m_browser->evaluate("element('answer').value").toString(), "=1+1");
        QCOMPARE(m_browser->text("#verdict"), verdict);
        m_browser->tap("#next");
        m_browser->tap("#mute");
        type("student", "A student");
        QVERIFY(m_browser->evaluate("document.documentElement.scrollWidth").toInt() <= 390);
        const QJsonValue file = m_browser->evaluate(
            "notebook.handIn().then((zip) => zip.arrayBuffer()).then((all) => btoa(String.fromCharCode(...new "
            "Uint8Array(all))))");
        const QByteArray handIn = QByteArray::fromBase64(file.toString().toLatin1());
        QVERIFY(!handIn.contains("A private name"));
        writeFile(inFolder("in.vitrine-lesson"), handIn);

        QCOMPARE(shell("vitrine collect in.vitrine-lesson --model $M -o marks.csv").status, 0);
        const QList<QByteArray> rows = contents(inFolder("marks.csv")).split('\n');
        QVERIFY2(rows[1].contains("mask=2,1:2,4") && rows[1].contains("\"'=1+1\""), rows[1]);
        QVERIFY2(rows[2].startsWith("\"A student\"") && rows[2].contains("mute-head=2,1"), rows[2]);
    }
};

VITRINE_TEST(OwnPhotosTest)
#include "OwnPhotosTest.moc"
