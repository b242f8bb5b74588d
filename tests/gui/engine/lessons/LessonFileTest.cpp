#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/KeptFiles.h"
#include "gui/engine/lessons/Manifest.h"
#include "gui/export/CommandText.h"
#include "gui/export/Deck.h"
#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"
#include "gui/views/grid/GridView.h"
#include "tests/support/Weights.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <QtEndian>

#include <zip.h>

#include <random>

using namespace vitrine;
using namespace vitrine::test;

class LessonFileTest : public QObject {
    Q_OBJECT

    /// Deflated, as another program would write it.
    static QByteArray zipOf(const QMap<QString, QByteArray>& entries)
    {
        const QTemporaryDir folder;
        zip_t* zip = zip_open(qPrintable(folder.filePath("zip")), ZIP_CREATE, nullptr);
        for (auto entry = entries.begin(); entry != entries.end(); ++entry)
            zip_file_add(zip, entry.key().toUtf8().constData(),
                         zip_source_buffer(zip, entry->constData(), entry->size(), 0), ZIP_FL_ENC_UTF_8);
        zip_close(zip);
        return contents(folder.filePath("zip"));
    }

    static QByteArray manifestOf(const QString& photo, const QJsonObject& settings = {}, int slides = 1,
                                 int version = 1)
    {
        QJsonArray list;
        while (list.size() < slides)
            list << QJsonObject{{"scene", QJsonObject{{"version", 1}, {"photo", photo}, {"settings", settings}}}};
        return QJsonDocument({{"format", "vitrine-lesson"}, {"version", version}, {"slides", list}}).toJson();
    }

    static Lesson parseManifest(const QByteArray& manifest)
    {
        return parseLesson(zipOf({{"lesson.json", manifest}}), "lesson");
    }

    const QString m_fixture = fixture("lessons/version-1.vitrine-lesson");

private slots:
    void versionOneOpens()
    {
        const Lesson lesson = readLesson(m_fixture);
        QCOMPARE(lesson.slides.size(), 3);
        QCOMPARE(lesson.slides[0].title, "One <b>head</b>");
        QCOMPARE(lesson.slides[0].notes, "First line.\nZweite Zeile: größer.");
        QCOMPARE(lesson.files().size(), 2);

        const QTemporaryDir folder;
        const SlideSurroundings here{folder.path(), {fixture("models/deit"), fixture("models/vit")}};
        Scene first = placeSlide(lesson.slides[0], here);
        QVERIFY(first.run.photo.name.startsWith(folder.path()) && first.run.photo.name.endsWith("/Käfer 1.png"));
        QCOMPARE(contents(first.run.photo.name), contents(fixture("models/photo.png")));
        const Scene second = placeSlide(lesson.slides[1], here);
        QCOMPARE(second.comparePhoto.name, std::exchange(first.run.photo.name, fixture("models/photo.png")));
        QVERIFY(first == sceneOf("view=attention layer=2 head=3 query=2,4 guess-as-before=true levels=as-before"));
        QCOMPARE(second.run.photo.name, "sample:coffee");
        QCOMPARE(second.run.experiments.masked.size(), 4);
        const Scene third = placeSlide(lesson.slides[2], here);
        QCOMPARE(third.compareModel, "maker/model");
        QCOMPARE(contents(third.run.labels), "cat\ndog\n");
        VERIFY_REFUSED(placeSlide(lesson.slides[0], {folder.path()}), "vit: The slide was made with this local model");
    }

    void versionTwoOpensAndFindsItsModelByItsWeights()
    {
        const Lesson lesson = readLesson(fixture("lessons/version-2.vitrine-lesson"));
        QCOMPARE(lesson.slides.size(), 4);
        for (int i = 0; i < 4; ++i)
            QVERIFY(lesson.slides[i].hidden == HiddenPart(i));
        QVERIFY(parseLesson(encodeLesson(lesson), "again") == withoutPrivateData(lesson));

        const QTemporaryDir runs;
        const QString hybrid = "timm-hybrid-resnet";
        QStringList models{fixture("models/README.md")};
        for (const QString tensor : {"patch_embed.backbone.stem.conv.weight", "patch_embed.backbone.stem.norm.bias",
                                     "patch_embed.backbone.stages.1.blocks.0.downsample.conv.weight",
                                     "blocks.0.mlp.fc1.weight", "head.weight"})
            models << copyModelChanging(hybrid, tensor, runs.filePath(tensor + "/final"));
        VERIFY_REFUSED(placeSlide(lesson.slides[0], {runs.path(), models}), "of that name here has other weights");
        models << copyModel(hybrid, runs.filePath("renamed"));
        QCOMPARE(placeSlide(lesson.slides[0], {runs.path(), models}).run.model, models.back());

        Scene both = sceneOf();
        both.run.model = copyModel(hybrid, runs.filePath("first/final"));
        both.compareModel = models[1];
        const Slide slide = captureSlide(both);
        QCOMPARE(slide.scene.run.model, lesson.slides[0].scene.run.model);
        QCOMPARE(placeSlide(slide, {runs.path(), models}).compareModel, models[1]);
    }

    void aNameThatTwoModelsShareIsNotGuessed()
    {
        const QTemporaryDir runs;
        const QStringList models{copyModel("vit", runs.filePath("a/vit")), copyModel("deit", runs.filePath("b/vit"))};
        const Slide slide = readLesson(m_fixture).slides[0];
        QCOMPARE(placeSlide(slide, {runs.path(), {models[0], models[0]}}).run.model, models[0]);
        VERIFY_REFUSED(placeSlide(slide, {runs.path(), models}), "several have that name");
    }

    void aSlideHoldsEveryFileAndNoPath()
    {
        QTemporaryDir originals;
        Scene scene = sceneOf("title=Mine width=300");
        scene.comparePhoto.name = scene.run.joinedPhoto.name = scene.run.labels = scene.run.classes = "x";
        scene.figure.otherPhotos = {{"x"}, {"x"}};
        int number = 0;
        for (QString* path : scene.files()) { // All of one name.
            QDir(originals.path()).mkdir(QString::number(++number));
            *path = originals.filePath(storablePath(QString("%1/a: <猫>\\.png").arg(number)));
            writeFile(*path, QByteArray::number(number));
        }
        const Lesson lesson{{captureSlide(scene), captureSlide(scene)}};
        const QByteArray bytes = encodeLesson(lesson);
        QVERIFY(!bytes.contains(originals.path().toUtf8()) && !bytes.contains(VITRINE_FIXTURES) &&
                !bytes.contains("Mine"));
        QVERIFY(originals.remove());

        const QTemporaryDir elsewhere;
        writeFile(elsewhere.filePath("renamed.zip"), bytes);
        QVERIFY(isLesson(elsewhere.filePath("renamed.zip")));
        const Lesson reopened = readLesson(elsewhere.filePath("renamed.zip"));
        QVERIFY(reopened == withoutPrivateData(lesson));
        QCOMPARE(encodeLesson(reopened), bytes);
        QStringList held;
        for (const QString& path : placeSlide(reopened.slides[1], {elsewhere.path(), {scene.run.model}}).fileNames())
            held << contents(path);
        QCOMPARE(held.join(' '), "1 2 3 4 5 6 7");
    }

    void nothingOutsideIsNamed()
    {
        const QString real = fixture("models/photo.png");
        for (const QString& path :
             QStringList{real, "photo.png", "../x", "files/../../x", "files\\..\\x", ":/catalog.json", "sample:none"}) {
            const auto with = [&](const QByteArray& manifest) {
                parseLesson(zipOf({{"lesson.json", manifest}, {path, "bytes"}}), "lesson");
            };
            VERIFY_REFUSED(with(manifestOf(path)), "outside the lesson");
            for (const char* setting : {"compare-photo", "join", "with-photo", "labels", "classes"})
                VERIFY_REFUSED(with(manifestOf("sample:coffee", {{setting, path}})), "outside the lesson");
        }
        for (const QString& model : QStringList{fixture("models/vit"), "../vit", "vit", "./a/b", "~/vit"})
            for (const char* setting : {"model", "compare-model"})
                VERIFY_REFUSED(parseManifest(manifestOf("sample:coffee", {{setting, model}})), "nor a hub id");

        // A hub id can look like a relative path.
        const auto restore = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        QDir::setCurrent(fixture(""));
        for (const char* model : {"models/vit", "local:models/vit"}) {
            const Lesson lesson = parseManifest(manifestOf("sample:coffee", {{"model", model}}));
            QVERIFY(errorOf([&] { placeSlide(lesson.slides[0], {}); }));
        }
    }

    void anyNameIsUnpackedInsideTheFolder()
    {
        for (const QString& name : QStringList{"files/", "files/.", "files/...", "files/a/b/c/d", "files/C:x",
                                               "files/a\nb", "files/" + QString(900, QChar(0x732B))}) {
            const QTemporaryDir folder;
            const Lesson lesson = parseLesson(zipOf({{"lesson.json", manifestOf(name)}, {name, "bytes"}}), "lesson");
            const QString path = placeSlide(lesson.slides[0], {folder.path()}).run.photo.name;
            QCOMPARE(contents(path), "bytes");
            QCOMPARE(QFileInfo(QFileInfo(path).canonicalPath()).path(), QDir(folder.path()).canonicalPath());
            QVERIFY(parseLesson(encodeLesson(lesson), "again") == withoutPrivateData(lesson));
        }
    }

    void whatIsWrongIsNamed()
    {
        const QByteArray good = contents(m_fixture);
        VERIFY_REFUSED(parseLesson({}, "lesson"), "empty");
        VERIFY_REFUSED(parseLesson("<html>", "lesson"), "not a lesson");
        VERIFY_REFUSED(parseLesson(good.left(good.size() - 30), "lesson"), "cut short");
        VERIFY_REFUSED(parseLesson(QByteArray(good).replace("cat\ndog", "cat\nhog"), "lesson"),
                       "names.txt cannot be unpacked");
        VERIFY_REFUSED(parseLesson(zipOf({{"word/document.xml", "x"}}), "lesson"), "lacks lesson.json");
        VERIFY_REFUSED(parseManifest("[1"), "cannot be read");
        VERIFY_REFUSED(parseManifest(manifestOf("files/gone.png")), "lacks files/gone.png");
        VERIFY_REFUSED(parseManifest(manifestOf("")), "slide 1 has no view");
        VERIFY_REFUSED(parseManifest(manifestOf("sample:coffee", {}, 1, 3)), "newer Vitrine");
        VERIFY_REFUSED(parseManifest(manifestOf("sample:coffee", {{"hologram", "true"}})), "hologram");
        VERIFY_REFUSED(checkViews(parseManifest(manifestOf("sample:coffee", {{"view", "hologram"}})), "lesson"),
                       "hologram");
    }

    void limitsHoldForReadingAndWriting()
    {
        Lesson lesson = parseManifest(manifestOf("sample:coffee", {}, maximumSlides));
        lesson.slides.push_back(lesson.slides[0]);
        VERIFY_REFUSED(encodeLesson(lesson), "500 slides");
        VERIFY_REFUSED(parseManifest(manifestOf("sample:coffee", {}, maximumSlides + 1)), "500 slides");
        VERIFY_REFUSED(parseManifest(manifestOf("sample:coffee", {{"mask", QString("1,1:99,99\n").repeated(50'000)}})),
                       "masked patches");

        const QByteArray manifest = manifestOf("files/zeros");
        VERIFY_REFUSED(
            parseLesson(zipOf({{"lesson.json", manifest}, {"files/zeros", QByteArray(12'000'000, 0)}}), "bomb"),
            "20 times");
        const auto declaring = [&](quint32 size) {
            QByteArray bytes = zipOf({{"lesson.json", manifest}, {"files/zeros", QByteArray(100'000, 0)}});
            qToLittleEndian(size, bytes.data() + bytes.indexOf("PK\x01\x02") + 24);
            return bytes;
        };
        VERIFY_REFUSED(parseLesson(declaring(4'000'000'000), "bomb"), "500,000,000 bytes");
        VERIFY_REFUSED(parseLesson(declaring(10), "bomb"), "cannot be unpacked");
    }

    void aMutantIsRefusedOrSound()
    {
        std::mt19937 random(9);
        const auto mutated = [&](QByteArray bytes) {
            for (auto edits = 1 + random() % 3; edits > 0; --edits) {
                const qsizetype at = random() % bytes.size();
                if (const auto kind = random() % 4; kind == 0)
                    bytes.remove(at, 1 + random() % 8);
                else
                    bytes[at] = kind == 1 ? char(random()) : "019-./\\:,\"an"[random() % 12];
            }
            return bytes;
        };
        Lesson original = readLesson(m_fixture);
        for (Slide& slide : original.slides) // Small files, so that most edits hit the zip's own records.
            for (QString* name : slide.scene.files())
                if (slide.files.remove(*name) > 0)
                    *name = slide.hold("file.png", "bytes");
        const QByteArray zip = encodeLesson(original);
        const QByteArray manifest = toManifest(original);

        int opened = 0;
        for (int round = 0; round < 1500; ++round) {
            Lesson lesson;
            const auto entry = [](const QString& name) { return name.toUtf8(); };
            if (errorOf([&] {
                    lesson = round % 2 == 0 ? parseLesson(mutated(zip), "mutant")
                                            : lessonFromManifest(mutated(manifest), entry, "mutant");
                }))
                continue;
            ++opened;
            QVERIFY(round % 2 == 1 || lesson == withoutPrivateData(original)); // The checksums let no damage through.
            for (const Slide& slide : lesson.slides)
                for (const QString& name : slide.scene.fileNames())
                    QVERIFY(name == "sample:coffee" || (slide.files.contains(name) && name.count('/') == 2));
        }
        QVERIFY2(opened > 50 && opened < 1000, qPrintable(QString::number(opened)));
    }

    void theShippedLessonsUseEachSettingTheyName_data()
    {
        QTest::addColumn<QString>("path");
        for (const QString& path : shippedLessons())
            QTest::newRow(qPrintable(path)) << path;
    }

    void theShippedLessonsUseEachSettingTheyName()
    {
        QFETCH(QString, path);
        const Lesson lesson = readLesson(path);
        checkViews(lesson, path);
        QVERIFY(isLesson(path) && !lessonTitle(path).isEmpty());
        QVERIFY(lesson.slides.size() >= (path == sampleLesson ? 12U : 4U));
        for (const Slide& slide : lesson.slides) {
            QVERIFY(!slide.title.isEmpty() && !slide.notes.isEmpty());
            const View& view = slide.scene.figure.isGrid() ? gridView() : viewNamed(slide.scene.figure.view);
            QVERIFY2(essential(slide.scene, view) == slide.scene, qPrintable(slide.title));
        }
    }

    void keptFilesArePrunedByAgeAndSize()
    {
        SKIP_ON_WINDOWS("MinGW cannot set the time of a folder.");
        const QTemporaryDir folder;
        const auto aged = [&](const QString& name, int days) {
            QString path = keepFile(folder.path(), name + "/photo.png", QByteArray(100, 'x'));
            std::filesystem::last_write_time(toPath(folder.filePath(name)),
                                             std::filesystem::file_time_type::clock::now() - std::chrono::days(days));
            return path;
        };
        const QString recent = aged("spared", 90);
        for (const auto& [name, days] :
             std::map<QString, int>{{"today", 0}, {"week", 7}, {"weeks", 20}, {"old", 40}, {"reused", 40}})
            aged(name, days);
        keepFile(folder.path(), "reused/photo.png", QByteArray(100, 'x'));
        const auto leftWithin = [&](qint64 budget) {
            pruneKeptFiles(folder.path(), {recent}, budget);
            return QDir(folder.path()).entryList(QDir::Dirs | QDir::NoDotAndDotDot).join(' ');
        };
        QCOMPARE(leftWithin(1000), "reused spared today week weeks");
        QCOMPARE(leftWithin(300), "reused spared today week");
        QCOMPARE(leftWithin(0), "reused spared today");
    }
};

VITRINE_TEST(LessonFileTest)
#include "LessonFileTest.moc"
