#include "gui/export/Export.h"
#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/hub/Hub.h"
#include "gui/window/dialogs/ExportDialog.h"
#include "gui/window/state/RestoredFigure.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/gui/window/Driver.h"
#include "tests/gui/window/Menus.h"
#include "tests/support/Weights.h"

#include <QClipboard>
#include <QLineEdit>

using namespace vitrine;
using namespace vitrine::test;

/// Photos, models and figures, into the window and out of it.
class FileOpenerTest : public QObject {
    Q_OBJECT

    const QString m_photo = fixture("models/photo.png");

private slots:
    void init() { QSettings().clear(); }

    void aDroppedPhotoShowsPredictionsAndOverlay()
    {
        Driver user;
        QVERIFY(!user.canvas().isVisible());
        user.drop({m_photo});
        QVERIFY(user.canvas().isVisible());
        QCOMPARE(user.rendered().caption.title, "Attention rollout");
        QCOMPARE(user.predictions().count('%'), 5);
        const QRect body = user.canvas().rect().adjusted(0, 52, 0, 0);
        QCOMPARE(user.canvas().grab(body).toImage().convertToFormat(QImage::Format_RGB32),
                 user.rendered().image.copy(body));
    }

    void theFinderCanOpenAFile()
    {
        Driver user;
        QFileOpenEvent request(m_photo);
        QApplication::sendEvent(qApp, &request);
        user.settle();
        QCOMPARE(user.session().photos().count(), 1);
    }

    void photosArriveInEveryForm()
    {
        const LoopbackServer server(
            [&](const HttpRequest&) { return HttpReply{.body = contents(":/samples/coffee.png")}; });
        Driver user;
        user.click("Photographer");
        QMimeData pixels;
        pixels.setImageData(QImage(m_photo).transformed(QTransform::fromScale(1, -1)));
        user.drop(pixels);
        QMimeData link;
        link.setUrls({QUrl("about:blank")});
        link.setHtml("<a href='x'><img alt='' src='" + server.url().toString() + "/cup?a=1&amp;b=2'></a>");
        user.drop(link);
        QApplication::clipboard()->setText("data:image/png;base64," + contents(m_photo).toBase64());
        user.press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(user.banner(), "");

        QList<int> widths;
        for (int i = 0; i < 4; ++i) {
            widths.prepend(user.rendered().run->geometry.photo.width);
            user.press(Qt::Key_W, Qt::ControlModifier);
        }
        QCOMPARE(widths, (QList{512, QImage(m_photo).width(), 600, QImage(m_photo).width()}));
        QVERIFY(!user.canvas().isVisible());
    }

    void badInputLeavesTheLastResult()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath(storablePath("<b>a.jpg")), "%PDF-1.4\n");
        QFile::copy(m_photo, folder.filePath("b.png"));
        Driver user;
        user.drop({folder.path()});
        QVERIFY2(user.banner().contains(storablePath("<b>a.jpg")) && user.banner().contains("PDF"),
                 qPrintable(user.banner()));
        QCOMPARE(user.session().photos().count(), 1);

        const Scene good = user.session().scene();
        const auto trace = user.rendered().run->trace;
        writeFile(folder.filePath("config.json"), R"({"model_type": "bert"})");
        user.drop({folder.path()});
        QVERIFY2(user.banner().contains(folder.path()), qPrintable(user.banner()));
        user.session().edit([](Scene& scene) { scene.run.inputSize.size = {80'000, 80'000}; });
        user.settle();
        QVERIFY2(user.banner().contains("tokens"), qPrintable(user.banner()));
        QVERIFY(user.session().scene() == good);
        QCOMPARE(user.rendered().run->trace, trace);
    }

    void everyBadFileOfABatchIsNamed()
    {
        const QTemporaryDir folder;
        const QStringList names{"a.jpg", "b.png", "c.webp"};
        for (const QString& name : names)
            writeFile(folder.filePath(name), "%PDF-1.4");
        Driver user;
        user.drop({folder.path()});
        for (const QString& name : names)
            QVERIFY2(user.banner().contains(name), qPrintable(user.banner()));
        user.drop({folder.filePath("a.jpg")});
        QVERIFY(!user.banner().contains("b.png"));
    }

    void aModelIsDownloadedOnAClickAndRemovedAfterAQuestion()
    {
        FakeHub fake;
        for (const char* name : {"config.json", "preprocessor_config.json", "model.safetensors"})
            fake.files[name] = contents(fixture("models/vit/") + name);
        Driver user(FakeHub::repo);
        user.drop({m_photo});
        QVERIFY(!user.rendered().run && !user.rendered().image.isNull());
        QVERIFY(fake.hubServer().requests().empty());
        user.click("Download");
        QTRY_VERIFY(user.rendered().run);

        user.click("model");
        user.click(QString("remove ") + FakeHub::repo);
        QVERIFY(hub::findModel(FakeHub::repo));
        user.click("Remove");
        QVERIFY(!hub::findModel(FakeHub::repo));
    }

    void anExportedFigureRestoresItsView()
    {
        const QTemporaryDir folder;
        const Scene scene = sceneOf("view=matrix layer=3 head=2 query=1,4 colormap=magma");
        Cache cache;
        CacheAccess access(cache);
        for (const char* name : {"figure.png", "figure.svg"})
            exportScene(scene, {m_photo, folder.filePath(name)}, access);

        Driver user;
        user.click("Cat");
        user.drop({folder.filePath("figure.svg")});
        QVERIFY2(user.banner().contains("from a photo of"), qPrintable(user.banner()));
        user.drop({m_photo});
        QVERIFY(user.session().scene() == scene);

        user.press(Qt::Key_1, Qt::ControlModifier);
        user.press(Qt::Key_PageUp);
        user.drop({folder.filePath("figure.png")});
        QVERIFY(user.session().scene() == scene);
        QCOMPARE(user.rendered().caption.title, "Attention matrix");
    }

    void aFigureFindsItsOtherPhotosAndClassesOrNamesThem()
    {
        const QTemporaryDir folder;
        Scene scene = sceneOf("view=rollout");
        scene.run.classes = folder.filePath("pets.vitrine-classes");
        scene.figure.otherPhotos =
            sourcesOf({folder.filePath("kept.png"), folder.filePath("changed.png"), "sample:coffee"});
        QFile::copy(m_photo, scene.figure.otherPhotos[0].name);
        QImage(m_photo).transformed(QTransform::fromScale(1, -1)).save(scene.figure.otherPhotos[1].name);
        writeFile(scene.run.classes, "classes");
        QImage figure(8, 8, QImage::Format_RGB32);
        figure.fill(Qt::white);
        Cache cache;
        CacheAccess access(cache);
        figure.setText(sceneChunk, storeScene(scene, "changed.png", access));
        const QString path = folder.filePath("figure.png");
        figure.save(path);
        figure.save(scene.figure.otherPhotos.takeAt(1).name);

        QFile::rename(scene.figure.otherPhotos[0].name, folder.filePath("renamed"));
        scene.figure.otherPhotos[0].name = m_photo; // What is open comes first.

        const RestoredFigure restored(readStoredScene(path).value(), path, {{m_photo}, {scene.run.model}}, access);
        QVERIFY(restored.scene() == scene);
        VERIFY_REFUSED(throw restored.problem().value(), "with “changed.png”, which");
        QCOMPARE(RestoredFigure(readStoredScene(path).value(), path, {}, access).scene().run.photo.name,
                 folder.filePath("renamed"));

        Driver user;
        user.drop({m_photo});
        QFile::remove(scene.run.classes);
        user.drop({path});
        QVERIFY2(user.banner().contains("a file of taught classes"), qPrintable(user.banner()));
        QCOMPARE(user.session().scene().figure.otherPhotos, scene.figure.otherPhotos);
    }

    void aFigureKnowsItsModelByItsWeights()
    {
        const QTemporaryDir folder;
        Scene scene = sceneOf("view=rollout bare=true");
        scene.run.model = copyModel("vit", folder.filePath("a/final"));
        const QString other = copyModelChanging("vit", "classifier.weight", folder.filePath("b/final"));
        const QString path = folder.filePath("figure.png");
        Cache cache;
        CacheAccess access(cache);
        exportScene(scene, {m_photo, path}, access);
        const auto restored = [&](const QStringList& models) {
            return RestoredFigure(readStoredScene(path).value(), path, {{m_photo}, models}, access);
        };
        QCOMPARE(restored({other, fixture("models/vit")}).scene().run.model, fixture("models/vit"));
        VERIFY_REFUSED(throw restored({other}).problem().value(), "with a local model");
    }

    void aFigureOfVersionOneFindsItsFilesByName()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("figure.png");
        QFile::copy(fixture("figures/version-1.png"), path);
        QFile::copy(m_photo, folder.filePath("photo.png"));
        Driver user;
        user.drop({path});
        QCOMPARE(user.session().scene().run.photo.name, folder.filePath("photo.png"));
        QVERIFY(user.session().scene().figure == sceneOf("view=attention layer=2 head=3").figure &&
                user.banner().isEmpty());
        QVERIFY(!errorOf([&] { requireReplaceable(path); }));
    }

    void theDialogPreviewsCopiesAndSavesAllPhotos()
    {
        const QTemporaryDir folder;
        Driver user;
        user.click("Cat");
        user.drop({m_photo});
        user.click(user.centreOf({1, 2}));
        user.press(Qt::Key_E, Qt::ControlModifier);
        const QPointer dialog = user.window.findChild<ExportDialog*>();
        choose(*dialog, "paper", "4:3 slide");
        user.click("Dark");
        QTRY_VERIFY(!dialog->preview().isNull() && qGray(dialog->preview().pixel(0, 0)) < 40);
        user.click("Copy as command");
        QVERIFY(QApplication::clipboard()->text().remove('\'').contains(
            "--query 2,3 --grid --size 4:3 --background dark -o photo-rollout.png"));
        user.click("Copy figure");
        QTRY_COMPARE(QApplication::clipboard()->image().size(), QSize(1600, 1200));

        dialog->save({"sample:chelsea", m_photo}, folder.filePath("{name}.png"));
        QTRY_VERIFY(!dialog || !dialog->isVisible());
        QCOMPARE(QImage(folder.filePath("photo.png")), QApplication::clipboard()->image());
        QCOMPARE(QImage(folder.filePath("chelsea.png")).size(), QSize(1600, 1200));
    }

    void settingsPersist()
    {
        {
            Driver user;
            user.drop({m_photo});
            user.click("Spotlight");
            user.press(Qt::Key_D, Qt::ControlModifier);
            user.window.close();
        }
        Driver user("");
        QVERIFY(user.session().preferences().isDark());
        QCOMPARE(user.session().scene().figure.look, Look::Spotlight);
        QCOMPARE(user.session().scene().run.model, fixture("models/vit"));
        QCOMPARE(user.session().preferences().recentFiles(), QStringList{m_photo});
    }
};

VITRINE_TEST(FileOpenerTest)
#include "FileOpenerTest.moc"
