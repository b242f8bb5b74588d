#include "gui/engine/SettingsFile.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/window/Driver.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

#include <QJsonObject>
#include <csignal>
#include <sys/resource.h>

using namespace vitrine;
using namespace vitrine::test;

/// Every kind of save, with the largest file that the system allows stepped up from nothing.
class FullDiskTest : public QObject {
    Q_OBJECT

    using Files = QMap<QString, QByteArray>;

    static Files filesIn(const QString& folder)
    {
        Files files;
        for (QDirIterator file(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); file.hasNext();) {
            const QString path = file.next();
            files[path] = contents(path);
        }
        return files;
    }

    static void limitFilesTo(rlim_t bytes)
    {
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        limit.rlim_cur = std::min(bytes, limit.rlim_max);
        setrlimit(RLIMIT_FSIZE, &limit);
    }

    /// `save(limit)` says whether it succeeded. It writes only into `folder`, and always as many bytes.
    static void stepUp(const QString& folder, const std::function<bool(rlim_t)>& save,
                       const QByteArray& old = "precious")
    {
        QVERIFY(save(RLIM_INFINITY));
        const Files whole = filesIn(folder);
        QVERIFY(!whole.isEmpty());
        const qsizetype size = std::ranges::max(whole.values(), {}, &QByteArray::size).size();
        for (const qsizetype limit : {qsizetype(0), size / 3, size - 1, 4 * size}) {
            for (const QString& path : whole.keys())
                writeFile(path, old);
            const bool succeeded = save(rlim_t(limit));
            const Files now = filesIn(folder);
            QCOMPARE(succeeded, limit > size);
            QCOMPARE(now.keys(), whole.keys());
            for (const QString& path : whole.keys())
                QVERIFY2(now[path].size() == whole[path].size() || (!succeeded && now[path] == old),
                         qPrintable(QString("%1 under a limit of %2").arg(path).arg(limit)));
        }
    }

    static auto limited(const std::function<bool()>& save)
    {
        return [=](rlim_t limit) {
            limitFilesTo(limit);
            const bool succeeded = save();
            limitFilesTo(RLIM_INFINITY);
            return succeeded;
        };
    }

    QTemporaryDir m_inputs;

private slots:
    void initTestCase()
    {
        const Lesson lesson{.slides = {captureSlide(sceneOf("view=rollout")), captureSlide(sceneOf("view=heads"))}};
        writeFile(m_inputs.filePath("a.vitrine-lesson"), encodeLesson(lesson));
        for (const char* name :
             {"grey/grey.8bit.png", "grey/grey.16bit.png", "keyed/palette.keyed.png", "keyed/palette.keyed.gif"}) {
            QDir(m_inputs.path()).mkpath("classes/" + QFileInfo(name).path());
            QVERIFY(QFile::copy(fixture("photos/" + QFileInfo(name).fileName()),
                                m_inputs.filePath(QString("classes/") + name)));
        }
    }

    void aLessonIsSavedWholeOrNotAtAll()
    {
        Driver user;
        user.drop({fixture("models/photo.png")});
        user.window.findChild<QAction*>("add slide")->trigger();
        user.settle();
        LessonEditor& editor = user.window.lessons().editor();
        const QTemporaryDir folder;
        stepUp(folder.path(), limited([&] {
                   try {
                       editor.saveJob(folder.filePath("a.vitrine-lesson"))({})();
                       return true;
                   } catch (const Error&) {
                       return false;
                   }
               }));
    }

    void settingsAreSavedWholeOrNotAtAll()
    {
        const Session session;
        stepUp(QFileInfo(QSettings().fileName()).path(), limited([&] {
                   QSettings settings;
                   settings.setValue("filler", QString(4000, 'x'));
                   session.saveSettings();
                   settings.sync();
                   return settings.status() == QSettings::NoError;
               }),
               R"({"version": 2, "dark": true})");
    }

    void settingsOfVersionOneCarryOver()
    {
        useSettingsFile();
        QSettings().clear();
        const QString old = QFileInfo(QSettings().fileName()).dir().filePath("vitrine.conf");
        QVERIFY(QFile::copy(fixture("settings/version-1.conf"), old));
        for (int start = 0; start < 2; ++start) {
            const Session session;
            QVERIFY(session.preferences().isDark());
            QCOMPARE(session.preferences().recentFiles(), (QStringList{"/photos/a, b.jpg", "/photos/猫.png"}));
            QCOMPARE(session.preferences().ownModels(), QStringList{"owner/model"});
            QCOMPARE(session.scene().run.model, "dinov2-s");
            QCOMPARE(session.scene().figure.opacity, 0.35);
            QCOMPARE(QSettings().value("geometry").toByteArray(), QByteArray("\x01\xd9\xd0\xcb\0\x03", 6));
            session.saveSettings();
            QFile::remove(old);
        }
        QSettings().clear();
    }

    void settingsOfVersionTwoOpenWhole()
    {
        useSettingsFile();
        QSettings().sync();
        const QByteArray released = contents(fixture("settings/version-2.json"));
        writeFile(QSettings().fileName(), released);
        const Session session;
        QVERIFY(session.preferences().isDark());
        QCOMPARE(session.scene().run.model, "dinov2-s");
        QCOMPARE(session.scene().figure.opacity, 0.35);
        session.saveSettings();
        const QByteArray withNewerScenes = QByteArray(released).replace(R"(\"version\":1)", R"(\"version\":2)");
        QJsonObject saved = QJsonDocument::fromJson(contents(QSettings().fileName())).object();
        saved.remove("pages/Folder"); // That release had no such page.
        QCOMPARE(saved, QJsonDocument::fromJson(withNewerScenes).object());
        QSettings().clear();
    }

    void aCommandWritesWholeOrNotAtAll_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("output");
        const QString model = "--model=" + fixture("models/vit");
        const QString photo = fixture("models/photo.png");
        for (const char* suffix : {"png", "jpg", "svg", "pdf", "gif", "mp4", "npy", "csv"})
            QTest::newRow(suffix) << QStringList{"export", photo, model, "--view=attention", "--width=160"}
                                  << QString("figure.") + suffix;
        QTest::newRow("trace") << QStringList{"trace", photo, model} << "trace.safetensors";
        QTest::newRow("classes") << QStringList{"teach", m_inputs.filePath("classes"), model} << "a.vitrine-classes";
        const QStringList lesson{"export", m_inputs.filePath("a.vitrine-lesson"), model, "--width=160"};
        QTest::newRow("deck") << lesson << "deck.pdf";
        QTest::newRow("slides") << lesson << "slides";
    }

    void aCommandWritesWholeOrNotAtAll()
    {
        QFETCH(QStringList, words);
        QFETCH(QString, output);
        const QTemporaryDir folder;
        stepUp(folder.path(), [&](rlim_t limit) {
            QProcess process;
            process.setChildProcessModifier([=] {
                limitFilesTo(limit);
                std::signal(SIGXFSZ, SIG_DFL);
            });
            process.start(VITRINE_PROGRAM, words + QStringList{"--replace", "-o", folder.filePath(output)});
            process.waitForFinished(120'000);
            const QByteArray message = process.readAllStandardError();
            [&] {
                QVERIFY2(process.exitStatus() == QProcess::NormalExit, message);
                QVERIFY2(process.exitCode() == 0 ||
                             (process.exitCode() == 1 && limit != RLIM_INFINITY && !message.isEmpty()),
                         message);
            }();
            return process.exitCode() == 0;
        });
    }
};

VITRINE_TEST(FullDiskTest)
#include "FullDiskTest.moc"
