#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/UserFolders.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/TeachDialog.h"
#include "tests/gui/window/Driver.h"
#include "tests/gui/window/video/StandInCamera.h"
#include "tests/support/Videos.h"

#include <future>

using namespace vitrine;
using namespace vitrine::test;

class CameraTest : public QObject {
    Q_OBJECT

    static QImage plain(const QColor& colour)
    {
        QImage image(StandInCamera::size, QImage::Format_RGB32);
        image.fill(colour);
        return image;
    }

    bool shows(const QColor& colour)
    {
        const auto& run = m_user->rendered().run;
        return run && meanDifference(run->photo->pixels, plain(colour)) < 2;
    }

    bool saysItIsOn() { return m_user->window.findChild<QLabel*>("cameraSign")->isVisible(); }

    void turnOn(const QColor& colour)
    {
        m_camera->show(plain(colour));
        m_user->press(Qt::Key_K, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(shows(colour), 60'000);
    }

    std::unique_ptr<StandInCamera> m_camera;
    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        startAfresh(m_user);
        m_camera = std::make_unique<StandInCamera>();
    }

    void cleanup()
    {
        m_user.reset();
        QTRY_VERIFY(!m_camera->isOn());
        m_camera.reset();
    }

    void itIsOnOnlyWhileItIsShown()
    {
        QTRY_VERIFY(!m_camera->isOn() && !saysItIsOn());
        turnOn(Qt::darkRed);
        QVERIFY(m_camera->isOn() && saysItIsOn());
        m_camera->show(plain(Qt::darkGreen));
        QTRY_VERIFY_WITH_TIMEOUT(shows(Qt::darkGreen), 60'000);

        const std::vector<std::pair<std::function<void()>, std::function<void()>>> awayAndBack{
            {[&] { m_user->press(Qt::Key_Space); }, [&] { m_user->press(Qt::Key_Space); }},
            {[&] { m_user->press(Qt::Key_PageUp); }, [&] { m_user->press(Qt::Key_PageDown); }},
            {[&] { m_user->canvas().setBlack(true); }, [&] { m_user->canvas().setBlack(false); }},
            {[&] { m_user->press(Qt::Key_F1); }, [&] { m_user->window.findChild<QDialog*>("helpSheet")->close(); }},
            {[&] { m_user->window.hide(); }, [&] { m_user->window.show(); }}};
        for (const auto& [away, back] : awayAndBack) {
            away();
            QTRY_VERIFY(!m_camera->isOn() && !saysItIsOn());
            back();
            QTRY_VERIFY_WITH_TIMEOUT(m_camera->isOn() && saysItIsOn(), 60'000);
        }
        QVERIFY(QDir(cacheFolder() + "/pasted").isEmpty());
    }

    void aFeedThatHangsIsClosedWithoutWaiting()
    {
        struct Hanging : FrameSource {
            explicit Hanging(std::shared_future<void> released) : released(std::move(released)) {}
            Step advance(const Progress&) override
            {
                released.wait();
                return Step::Ended;
            }
            Frame current() override { return {}; }

            std::shared_future<void> released;
        };
        std::promise<void> release;
        auto feed = std::make_shared<FrameFeed>(std::make_unique<Hanging>(release.get_future()));
        const std::weak_ptr<FrameFeed> watched = feed;
        QTest::qWait(20);
        FrameFeed::closeLater(std::exchange(feed, nullptr));
        release.set_value();
        QTRY_VERIFY(watched.expired());
    }

    void aPausedPictureStaysThroughOtherViews()
    {
        turnOn(Qt::darkRed);
        m_user->press(Qt::Key_Space);
        m_camera->show(plain(Qt::darkGreen));
        m_user->session().setPage(Page::Heads);
        m_user->session().setModel(fixture("models/deit"));
        m_user->settle();
        QVERIFY(shows(Qt::darkRed));
        QCOMPARE(m_user->banner("warnings"), "");
    }

    void oneThatCannotStartSaysWhy_data()
    {
        QTest::addColumn<QString>("words");
        for (const char* words : {"No camera was found", "Another program", "does not allow"})
            QTest::newRow(words) << words;
    }

    void oneThatCannotStartSaysWhy()
    {
        QFETCH(QString, words);
        m_camera->isBusy = words == "Another program";
        m_camera->isForbidden = words == "does not allow";
        if (words == "No camera was found")
            QFile::remove(m_camera->device());
        m_user->press(Qt::Key_K, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(!m_user->banner().isEmpty(), 60'000);
        m_user->settle();
        QVERIFY2(m_user->banner().contains(words), qPrintable(m_user->banner()));
        QCOMPARE(m_user->session().photos().paths(), {fixture("models/photo.png")});
        QCOMPARE(m_user->rendered().run->spec.photo.name, fixture("models/photo.png"));
        QVERIFY(!saysItIsOn());
    }

    void unpluggedItLeavesItsLastFrame()
    {
        turnOn(Qt::darkRed);
        m_camera->isUnplugged = true;
        QTRY_VERIFY_WITH_TIMEOUT(m_user->banner().contains("unplugged"), 60'000);
        m_user->settle();
        QVERIFY(shows(Qt::darkRed) && !saysItIsOn());

        m_user->press(Qt::Key_Space); // Too early.
        QTRY_VERIFY_WITH_TIMEOUT(m_user->banner().contains("could not be started"), 60'000);
        m_user->settle();
        QVERIFY(shows(Qt::darkRed));

        m_camera->isUnplugged = false;
        m_camera->show(plain(Qt::darkGreen));
        m_user->press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(shows(Qt::darkGreen), 60'000);
        QCOMPARE(m_user->banner(), "");
    }

    void aSlideIsTheCameraWithItsView()
    {
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        turnOn(Qt::darkRed);
        m_user->session().setPage(Page::Heads);
        QTRY_COMPARE_WITH_TIMEOUT(m_user->rendered().view->info().page, Page::Heads, 60'000);
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        const Lesson saved = parseLesson(encodeLesson(m_user->editor().lesson()), {});
        QCOMPARE(saved.slides.size(), 2U);
        QCOMPARE(saved.slides[1].scene.run.photo.name, Source::camera().name);
        QVERIFY(saved.slides[1].files.isEmpty());

        m_user->press(Qt::Key_F5);
        QTRY_VERIFY(!m_camera->isOn());
        m_camera->show(plain(Qt::darkGreen));
        m_user->press(Qt::Key_Right);
        QTRY_VERIFY_WITH_TIMEOUT(shows(Qt::darkGreen), 60'000);
        QVERIFY(saysItIsOn() && m_user->rendered().view->info().page == Page::Heads);
        m_user->press(Qt::Key_Left);
        QTRY_VERIFY(!m_camera->isOn());

        m_camera->isBusy = true;
        m_user->press(Qt::Key_Right);
        QTRY_VERIFY_WITH_TIMEOUT(m_user->banner().contains("Another program"), 60'000);
        m_user->settle();
        QVERIFY(m_user->rendered().view->info().page == Page::Heads);
    }

    void twoClassesAreTaughtPredictedLiveAndFrozenIntoALesson()
    {
        turnOn(Qt::darkRed); // The dialog has to take it from the window.
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        m_user->click("Collect examples with the camera");
        const auto* list = m_user->window.findChild<ClassList*>();
        const std::array<QColor, 2> colours{Qt::darkRed, Qt::darkBlue};
        for (const int index : {0, 1}) {
            m_camera->show(plain(colours[index]));
            auto* hold = m_user->named<QPushButton>(QString("Hold to collect examples of Class %1").arg(index + 1));
            QTRY_VERIFY_WITH_TIMEOUT(hold->isEnabled(), 60'000);
            QWidget* preview = m_user->named<QWidget>("The camera's picture");
            const QRect middle(preview->rect().center(), QSize(1, 1));
            QTRY_VERIFY_WITH_TIMEOUT(
                meanDifference(preview->grab(middle).toImage(), plain(colours[index]).copy(0, 0, 1, 1)) < 2, 60'000);
            QVERIFY(list->classes()[index].photos.isEmpty());
            QTest::mousePress(hold, Qt::LeftButton);
            for (int taken = 0; taken < 3; ++taken) {
                m_camera->show(plain(colours[index].lighter(100 + 10 * taken)));
                QTRY_VERIFY_WITH_TIMEOUT(list->classes()[index].photos.size() > taken, 60'000);
            }
            QTest::mouseRelease(hold, Qt::LeftButton);
        }
        for (const int index : {0, 1}) { // None was taken after its button was let go.
            const QStringList photos = list->classes()[index].photos;
            for (const QString& photo : photos)
                QVERIFY(meanDifference(QImage(photo), plain(colours[index])) < 12);
        }
        m_user->click("Teach");
        QTRY_VERIFY(!m_camera->isOn());
        QTRY_VERIFY_WITH_TIMEOUT(!m_user->window.findChild<TeachDialog*>()->isBusy(), 60'000);
        m_user->click("Use these classes");

        for (const int index : {0, 1}) {
            m_camera->show(plain(colours[index]));
            QTRY_VERIFY_WITH_TIMEOUT(shows(colours[index]) && m_user->rendered().run->predictions(1)[0].label ==
                                                                  QString("Class %1").arg(index + 1),
                                     60'000);
        }
        QCOMPARE(m_user->rendered().view->info().name, "relevance");

        m_user->activate();
        m_user->press(Qt::Key_Space);
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        const Slide slide = parseLesson(encodeLesson(m_user->editor().lesson()), {}).slides.at(0);
        QVERIFY(meanDifference(QImage::fromData(slide.files[slide.scene.run.photo.name]), plain(Qt::darkBlue)) < 2);
        QVERIFY(slide.files.contains(slide.scene.run.classes));
    }
};

VITRINE_TEST(CameraTest)
#include "CameraTest.moc"
