#include "gui/engine/teaching/ClassesFile.h"
#include "core/model/Trace.h"
#include "gui/engine/models/ClassNames.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/views/View.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/support/Views.h"
#include "tests/support/Weights.h"

#include <QJsonDocument>
#include <QTemporaryDir>

#include <QJsonObject>
#include <random>

using namespace vitrine;
using namespace vitrine::test;

class ClassesFileTest : public QObject {
    Q_OBJECT

    static QString classesFixture(const QString& head) { return fixture("classes/" + head + classesSuffix); }

    /// A file of version 1 as it is saved again: the same, but that it now names the guesses that it relied on.
    static QJsonDocument savedAgain(const QByteArray& bytes)
    {
        QJsonObject file = QJsonDocument::fromJson(bytes).object();
        QJsonObject settings = file["settings"].toObject();
        settings["levels"] = "as-before";
        settings["guess-as-before"] = "true";
        file["settings"] = settings;
        file["version"] = 2;
        return QJsonDocument(file);
    }

    QTemporaryDir m_folder;
    Cache m_cache;

private slots:
    void aSlipInANameMakesNoSecondClass()
    {
        const QStringList photos{fixture("models/photo.png")};
        checkTeachable({{"cat", photos}, {"cat 2", photos}});
        for (const QString slip : {"Cat", " cat ", "cat.", "ｃａｔ"})
            QVERIFY_THROWS_EXCEPTION(Error, checkTeachable({{"cat", photos}, {slip, photos}}));
    }

    void versionOneOpensAndMatchesNumPy()
    {
        // Under another name, since only the weights tie the two.
        const QDir original(fixture("models/vit"));
        for (const QString& file : original.entryList(QDir::Files))
            QVERIFY(QFile::copy(original.filePath(file), m_folder.filePath(file)));
        const Expected expected(fixture("classes/expected.safetensors").toStdU16String());
        for (const char* head : {"linear", "mlp"}) {
            CacheAccess access(m_cache);
            const auto run = tryGetRun(
                access,
                {.photo = {fixture("models/photo.png")}, .model = m_folder.path(), .classes = classesFixture(head)});
            VERIFY_WITHIN(largestGap(Vector::Map(run->logits.data(), std::ssize(run->logits)),
                                     expected.matrix(head + std::string(".logits"))),
                          1e-4);
            QCOMPARE(run->labels->brief, (QStringList{"cat, black", "Æble & <b>pære</b>", "dog"}));

            const QByteArray bytes = contents(classesFixture(head));
            QCOMPARE(QJsonDocument::fromJson(classesBytes(parseClasses(bytes, {}))), savedAgain(bytes));
            QCOMPARE(parseClasses("\xEF\xBB\xBF" + QByteArray(bytes).replace("\n", "\r\n"), {}).labels,
                     run->labels->full);
        }
    }

    void aStemCountsOnlyWhereTheFileHasIt()
    {
        const QString same = fixture("models/timm-hybrid-resnet");
        const QString other = copyModelChanging("timm-hybrid-resnet", "patch_embed.backbone.stem.conv.weight",
                                                m_folder.filePath("other stem"));
        CacheAccess access(m_cache);
        for (const QString& model : {same, other})
            QCOMPARE(tryGetModel(access, {.model = model, .classes = classesFixture("hybrid")})->shape.classes, 2);
        QVERIFY(access.warnings().empty());

        const QString file = classesFixture("hybrid-stem");
        VERIFY_REFUSED(tryGetModel(access, {.model = other, .classes = file}), "taught on another model");
        const RunSpec taught = asTaught({.model = same, .classes = file}, readClasses(file).settings);
        QCOMPARE(taught.inputSize.size, (Size{64, 64}));
        tryGetModel(access, taught);
        QVERIFY(access.warnings().empty());
        tryGetModel(access, {.model = same, .classes = file});
        QVERIFY(access.warnings().at(0).cause.find("taught at an input size of 64") != std::string::npos);
        QCOMPARE(QJsonDocument::fromJson(classesBytes(readClasses(file))), savedAgain(contents(file)));
        VERIFY_REFUSED(parseClasses(contents(file).replace("\"64\"", "\"wide\""), {}), "settings is not understood");
    }

    void versionTwoOpensWithItsAnswers()
    {
        const QString file = classesFixture("version-2");
        const RunSpec taught = asTaught({.photo = {fixture("scans/grey12.deep.png")},
                                         .model = fixture("checkpoints/bare/torchvision.pth"),
                                         .classes = file},
                                        readClasses(file).settings);
        QVERIFY(taught.attentionHeads == 2 && taught.levels == (LevelChoice{.white = 4095}) && !taught.guessesAsBefore);
        CacheAccess access(m_cache);
        QCOMPARE(tryGetRun(access, taught)->labels->brief, (QStringList{"bright", "dark"}));
        QCOMPARE(QJsonDocument::fromJson(classesBytes(readClasses(file))), QJsonDocument::fromJson(contents(file)));
    }

    void aReplacedFileIsReadAgain()
    {
        RunSpec spec = sceneOf().run;
        spec.classes = m_folder.filePath("replaced");
        for (const char* head : {"linear", "mlp"}) {
            CacheAccess access(m_cache);
            writeFile(spec.classes, contents(classesFixture(head)));
            QCOMPARE(tryGetRun(access, spec)->model->model->readout.hidden.has_value(), head == QByteArray("mlp"));
        }
    }

    void anotherModelIsRefusedByName()
    {
        CacheAccess access(m_cache);
        RunSpec spec{.model = fixture("models/deit"), .classes = classesFixture("mlp")};
        VERIFY_REFUSED(tryGetModel(access, spec), "taught on another model, A tiny ViT");

        TaughtClasses classes = readClasses(spec.classes);
        classes.fingerprint =
            backboneFingerprintOf(access, *tryGetBackbone(access, spec)); // Only the size is wrong now.
        writeFile(spec.classes = m_folder.filePath("forged"), classesBytes(classes));
        VERIFY_REFUSED(tryGetModel(access, spec), "taught on another model");
    }

    void damageIsNamed()
    {
        const QByteArray good = contents(classesFixture("mlp"));
        const auto changed = [&](const char* from, const char* to) { return QByteArray(good).replace(from, to); };
        VERIFY_REFUSED(parseClasses({}, {}), "not a file of taught classes");
        VERIFY_REFUSED(readClasses(fixture("models/vit/config.json")), "not a file of taught classes");
        VERIFY_REFUSED(parseClasses(good.left(400), {}), "cut short");
        VERIFY_REFUSED(parseClasses(changed("\"version\": 1", "\"version\": 3"), {}), "newer version");
        VERIFY_REFUSED(parseClasses(changed("\"dog\"", "\"dog\", \"eel\""), {}), "one output a class");
        VERIFY_REFUSED(parseClasses(changed("\"dog\"", "7"), {}), "name is missing");
        VERIFY_REFUSED(parseClasses(changed("\"name\": \"\"", "\"name\": \"/tmp/a\""), {}), "name its model");
        VERIFY_REFUSED(parseClasses(changed("\"inputs\": 24", "\"inputs\": 2000000000"), {}), "impossible size");
        VERIFY_REFUSED(parseClasses(changed("\"inputs\": 24", "\"inputs\": 25"), {}), "do not fill");
        VERIFY_REFUSED(parseClasses(QByteArray(maxClassesBytes + 1, ' '), {}), "limit is 64.0 MB");
        TaughtClasses classes = parseClasses(good, {});
        classes.head.layers[1].bias[0] = std::numeric_limits<float>::quiet_NaN();
        VERIFY_REFUSED(parseClasses(classesBytes(classes), {}), "not a number");
    }

    void aMutatedFileIsRefusedOrUsable()
    {
        std::mt19937 engine(5);
        int opened = 0;
        for (const char* head : {"linear", "mlp"}) {
            const QByteArray good = contents(classesFixture(head));
            for (int trial = 0; trial < 1500; ++trial) {
                QByteArray bytes = good;
                const qsizetype at = engine() % bytes.size();
                const QByteArray put(1, trial % 2 == 0 ? char(engine()) : good[engine() % good.size()]);
                bytes.replace(at, trial % 5 == 0 ? engine() % 40 : 1, put);
                TaughtClasses classes;
                if (errorOf([&] { classes = parseClasses(bytes, {}); }))
                    continue;
                const Matrix logits =
                    withHead(Readout(), classes.head).classify(Matrix::Ones(1, classes.head.features()));
                QCOMPARE(logits.size(), classes.labels.size());
                QVERIFY(logits.allFinite());
                ++opened;
            }
        }
        QVERIFY(opened > 100 && opened < 2900);
    }

    void everyViewDrawsTaughtClasses()
    {
        for (const View* view : viewsFor()) {
            Scene scene = sceneOf("view=" + view->info().name);
            scene.run.classes = classesFixture("mlp");
            CacheAccess access(m_cache);
            const ExportTask task{scene.run.photo.name, m_folder.filePath("view.svg")};
            const auto error = errorOf([&] { exportScene(scene, task, access); });
            if (view->info().name.startsWith("vote")) {
                QVERIFY(error && QString(error->what()).contains("is an MLP"));
                continue;
            }
            QVERIFY2(!error, error ? error->what() : "");
            QVERIFY2(!contents(task.output).contains("<b>"), qPrintable(view->info().name));
        }
    }

    void subfoldersMatchClasses()
    {
        const Labels imageNet = chooseLabels(std::vector<std::string>(1000), {});
        QCOMPARE(classesOfFolders({"TENCH", "Carassius_auratus", "n01484850", "N03126707"}, imageNet, imageNet),
                 (std::vector{0, 1, 2, 517}));
        VERIFY_REFUSED(classesOfFolders({"crane"}, imageNet, imageNet), "more than one class");
        VERIFY_REFUSED(classesOfFolders({"tench", "gold fish", "n1"}, imageNet, imageNet), "“gold fish” matches no");

        const Labels taught = chooseLabels({"cat, black", "cat", "goldfish", "caf\xC3\xA9"}, {}, true);
        QCOMPARE(classesOfFolders({"Cat", "black", "n01443537", "cafe\xCC\x81"}, taught, taught),
                 (std::vector{1, 0, 2, 3}));
    }

    void numberedSubfoldersAreAskedAboutOnlyWhereTheReadingsDiffer()
    {
        const Labels imageNet = chooseLabels(std::vector<std::string>(1000), {});
        QCOMPARE(classesOfFolders({"10", "2", "999"}, imageNet, imageNet), (std::vector{10, 2, 999}));
        const Labels three = chooseLabels({"a", "b", "c"}, {}, true);
        QCOMPARE(classesOfFolders({"2", "0", "1"}, three, three), (std::vector{2, 0, 1}));

        const Labels twelve = chooseLabels(std::vector<std::string>(12, "x"), {}, true);
        const QStringList folders = QString("0 1 2 3 4 5 6 7 8 9 10 11").split(' ');
        VERIFY_REFUSED(classesOfFolders(folders, twelve, twelve), "Give --folder-numbers.");
        QCOMPARE(classesOfFolders(folders, twelve, twelve, FolderNumbers::Index)[2], 2);
        QCOMPARE(classesOfFolders(folders, twelve, twelve, FolderNumbers::Sorted),
                 (std::vector{0, 1, 4, 5, 6, 7, 8, 9, 10, 11, 2, 3})); // As torchvision's ImageFolder numbers them.
    }

    void subfoldersBecomeWords()
    {
        QCOMPARE(wordsOfFolders({"n01443537", "space_shuttle"}, {}), (QStringList{"goldfish", "space shuttle"}));
        QCOMPARE(wordsOfFolders({"1", "134", "517"}, FolderNumbers::Index),
                 (QStringList{"goldfish", "crane bird", "crane machine"}));
        QCOMPARE(wordsOfFolders({"1", "7"}, FolderNumbers::Names), (QStringList{"1", "7"}));
        VERIFY_REFUSED(wordsOfFolders({"1", "7"}, {}), "Give --folder-numbers.");
        VERIFY_REFUSED(wordsOfFolders({"n00000001"}, {}), "WordNet id");
    }
};

VITRINE_TEST(ClassesFileTest)
#include "ClassesFileTest.moc"
