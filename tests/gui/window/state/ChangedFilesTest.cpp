#include "gui/export/Export.h"
#include "gui/export/StoredScene.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QClipboard>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// Files that change while the window shows them.
class ChangedFilesTest : public QObject {
    Q_OBJECT

    QString path(const QString& name) const { return m_folder->filePath(name); }
    QImage thumbnail() { return m_user->session().photos().all().back().thumbnail; }

    bool offersReload() const
    {
        return std::ranges::any_of(m_user->window.findChildren<QAbstractButton*>(), [](const QAbstractButton* button) {
            return button->isVisible() && button->text() == "Reload";
        });
    }

    QByteArray names(const QByteArray& stem)
    {
        QByteArray lines;
        for (int i = 0; i < m_user->rendered().run->shape().classes; ++i)
            lines += stem + QByteArray::number(i) + '\n';
        return lines;
    }

    /// Opens the file, in its first version, and returns its second.
    QByteArray openFirstVersion(const QString& file)
    {
        if (file == "photo.png")
            return contents(fixture("photos/grey.8bit.png"));
        if (file == "model/model.safetensors")
            return negated(contents(path(file)));
        const bool isLabels = file == "labels.txt";
        writeFile(path(file), isLabels ? names("first ") : contents(fixture("classes/linear.vitrine-classes")));
        m_user->session().edit([&](Scene& scene) { (isLabels ? scene.run.labels : scene.run.classes) = path(file); });
        m_user->settle();
        return isLabels ? names("second ") : contents(fixture("classes/mlp.vitrine-classes"));
    }

    std::unique_ptr<QTemporaryDir> m_folder;
    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        startAfresh(m_user);
        QFile::copy(fixture("models/photo.png"), path("photo.png"));
        m_user->drop({copyModel("vit", path("model")), path("photo.png")});
    }

    void cleanup() { m_user.reset(); }

    void whatIsShownIsStoredUntilItIsReloaded_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* file : {"photo.png", "model/model.safetensors", "labels.txt", "mine.vitrine-classes"})
            QTest::newRow(file) << file;
    }

    void whatIsShownIsStoredUntilItIsReloaded()
    {
        QFETCH(QString, file);
        Driver& user = *m_user;
        const QByteArray second = openFirstVersion(file);
        const QByteArray first = contents(path(file));
        const QString shown = user.predictions();
        const QImage small = thumbnail();
        overwrite(path(file), second);

        user.press(Qt::Key_G);
        QCOMPARE(user.predictions(), shown);
        const auto isInNewSlide = [&](const QByteArray& bytes) {
            user.press(Qt::Key_L, Qt::ControlModifier);
            const Slide* slide = user.window.lessons().editor().slide();
            if (file.startsWith("model")) // A slide cannot hold weights, so there is none of the earlier ones.
                return (slide != nullptr) == (bytes == second);
            return slide->files.values().contains(bytes);
        };
        QVERIFY(isInNewSlide(first));

        QTRY_VERIFY_WITH_TIMEOUT(offersReload(), 60'000);
        user.click("Reload");
        QVERIFY(user.predictions() != shown);
        QCOMPARE(thumbnail() != small, file == "photo.png");
        QVERIFY(isInNewSlide(second));
        QVERIFY(!offersReload());
    }

    void aFigureNamesThePhotoThatItShows()
    {
        overwrite(path("photo.png"), contents(fixture("photos/grey.8bit.png")));
        QGuiApplication::clipboard()->clear();
        m_user->press(Qt::Key_C, Qt::ControlModifier);
        QTRY_VERIFY(!QGuiApplication::clipboard()->image().isNull());
        writeFile(path("figure.png"), QGuiApplication::clipboard()->mimeData()->data("image/png"));
        const FileIdentity photo = readStoredScene(path("figure.png")).value_or(StoredScene()).files["photo"];
        QVERIFY(photo.matches(fixture("models/photo.png"), {}) && !photo.matches(path("photo.png"), {}));
    }

    void openingAgainReadsTheNewVersion()
    {
        for (const auto& [file, dropped] :
             {std::pair("model/model.safetensors", "model"), std::pair("photo.png", "photo.png")}) {
            const QString shown = m_user->predictions();
            overwrite(path(file), openFirstVersion(file));
            m_user->drop({path(dropped)});
            QVERIFY2(m_user->predictions() != shown, file);
        }
    }

    void aThumbnailFollowsAPhotoThatChangedOutOfSight()
    {
        const QImage small = thumbnail();
        m_user->press(Qt::Key_PageUp);
        overwrite(path("photo.png"), contents(fixture("photos/grey.8bit.png")));
        m_user->press(Qt::Key_PageDown);
        QCOMPARE(m_user->rendered().run->photo->pixels, loadPhoto(path("photo.png")));
        QVERIFY(thumbnail() != small);
    }
};

VITRINE_TEST(ChangedFilesTest)
#include "ChangedFilesTest.moc"
