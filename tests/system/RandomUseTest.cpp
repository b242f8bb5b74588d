#include "core/base/Memory.h"
#include "gui/draw/RasterPicture.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/video/Animation.h"
#include "gui/window/dialogs/ExportDialog.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Colours.h"

#include <QDialog>
#include <QMessageBox>
#include <QPainter>
#include <QSemaphore>
#include <QTemporaryDir>

#include <QLineEdit>
#include <random>
#include <thread>

using namespace vitrine;
using namespace vitrine::test;

class RandomUseTest : public QObject {
    Q_OBJECT

    template <typename List>
    auto anyOf(const List& list)
    {
        return list[qsizetype(m_random() % std::size(list))];
    }

    MainWindow& window() { return m_user->window; }

    QPoint anyPoint()
    {
        const QSize size = m_user->canvas().size();
        return {int(m_random() % size.width()), int(m_random() % size.height())};
    }

    /// Answers whatever is waiting for the user.
    void dismiss()
    {
        if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget()); menu && !menu->isEmpty())
            if (QAction* choice = anyOf(menu->actions()); choice->objectName() != "quit")
                QTimer::singleShot(0, choice, &QAction::trigger);
        if (QWidget* popup = QApplication::activePopupWidget())
            popup->close();
        else if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            anyOf(box->buttons())->click();
        else if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
            dialog->reject();
    }

    void drop(const QString& path)
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter = dragEnter({600, 300}, Qt::CopyAction, data);
        QDropEvent dropped({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window(), &enter);
        QApplication::sendEvent(&window(), &dropped);
    }

    void triggerAny()
    {
        QAction* action = anyOf(window().actions());
        m_cancelled |= action->objectName() == "escape";
        if (action->objectName() != "quit" && action->objectName() != "full screen")
            action->trigger();
    }

    void clickAny()
    {
        QList<QAbstractButton*> buttons = window().centralWidget()->findChildren<QAbstractButton*>();
        buttons.removeIf([](const QAbstractButton* button) { return !button->isVisible(); });
        if (!buttons.isEmpty())
            anyOf(buttons)->click();
    }

    void stroke()
    {
        Canvas& canvas = m_user->canvas();
        const QPoint from = anyPoint();
        const QPoint to = from + QPoint(3, 2); // Any farther would start a drag to another program.
        QTest::mousePress(&canvas, Qt::LeftButton, {}, from, 0);
        QTest::mouseMove(&canvas, to, 0);
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, to, 0);
    }

    void exportFigure()
    {
        if (!m_user->rendered().run || m_user->session().scene().run.photo.isEmpty())
            return;
        window().findChild<QAction*>("export")->trigger();
        if (auto* dialog = qobject_cast<ExportDialog*>(QApplication::activeModalWidget()))
            dialog->save({m_user->session().scene().run.photo.name},
                         m_folder.filePath("figure." + anyOf(QStringList{"png", "svg", "pdf", "csv"})));
        QTest::qWait(int(m_random() % 3 == 0) * 150); // Otherwise it is cancelled half way.
    }

    void pressInTalk()
    {
        if (!window().lessons().presentation().isOn())
            return window().findChild<QAction*>("present here")->trigger();
        for (int i = 0; i < 3; ++i) {
            QTest::keyClick(&window(),
                            anyOf(QList{Qt::Key_Right, Qt::Key_Right, Qt::Key_Left, Qt::Key_H, Qt::Key_B, Qt::Key_D,
                                        Qt::Key_V, Qt::Key_P, Qt::Key_R, Qt::Key_End, Qt::Key_Escape}));
            QCoreApplication::processEvents();
        }
    }

    void typeWords()
    {
        for (QLineEdit* field : window().findChildren<QLineEdit*>("addWords")) {
            if (field->isVisible()) {
                field->setText(anyOf(QStringList{"a cat", "foxes, dog ears", "", "猫"}));
                QTest::keyClick(field, Qt::Key_Return);
            }
        }
    }

    /// A model with snapshots, a video, and a lesson over those and a word model.
    void makeFiles()
    {
        const QString trained = m_folder.filePath("trained");
        const TrainingPlan plan{.classes = {{"red", writeColours(m_folder.filePath("red"), Qt::red, 3)},
                                            {"blue", writeColours(m_folder.filePath("blue"), Qt::blue, 3)}},
                                .output = trained,
                                .fromScratch = SmallVit(),
                                .steps = 4};
        train(plan, {});
        Lesson lesson;
        for (const QString& model : {fixture("models/vit"), fixture("models/clip"), trained}) {
            Scene scene = sceneOf(model == trained ? "view=all-positions snapshot=last" : "view=rollout");
            scene.run.model = model;
            lesson.slides.push_back(captureSlide(scene));
            lesson.slides.back().hidden = HiddenPart(lesson.slides.size());
            lesson.slides.back().notes = "A note";
        }
        writeFile(m_folder.filePath("a.vitrine-lesson"), encodeLesson(lesson));
        m_files = {fixture("models/photo.png"),
                   fixture("photos/grey.8bit.png"),
                   fixture("photos/jpeg6.turned.jpg"),
                   fixture("scans/grey.burnedin.dcm"),
                   fixture("classes/mlp.vitrine-classes"),
                   trained,
                   m_folder.filePath("a.vitrine-lesson"),
                   m_folder.filePath("a.vitrine-lesson")};
        for (const char* model : {"README.md", "vit", "vit", "dinov2", "timm-avg", "timm-hybrid", "clip", "siglip"})
            m_files << fixture("models/") + model;
        m_files << fixture("videos/test-card.mp4");
        writeColours(m_folder.filePath("set/blue"), Qt::blue, 2);
        writeColours(m_folder.filePath("set/red"), Qt::red, 2);
        m_files << m_folder.filePath("set");
    }

    void act()
    {
        const auto choice = m_random() % 230;
        if (choice < 70) {
            triggerAny();
        } else if (choice < 110) {
            clickAny();
        } else if (choice < 130) {
            drop(m_random() % 10 == 0 ? m_folder.filePath("figure.png") : anyOf(m_files));
        } else if (choice < 150) {
            m_user->session().edit([&](Scene& scene) { scene.figure.view = anyOf(views())->info().name; });
        } else if (choice < 158) {
            m_user->session().setPage(Page::Experiment);
        } else if (choice < 186) {
            stroke();
        } else if (choice < 194) {
            window().findChild<QAction*>("escape")->trigger();
            m_cancelled = true;
        } else if (choice < 199) {
            exportFigure();
        } else if (choice >= 200) {
            choice < 220 ? pressInTalk() : typeWords();
        } else { // Whatever is running.
            window().close();
            m_user.reset();
            m_user = std::make_unique<Driver>();
            drop(m_files[0]);
        }
        QCoreApplication::processEvents();
    }

    void checkFigure()
    {
        Session& session = m_user->session();
        while (QApplication::activeModalWidget() || QApplication::activePopupWidget())
            QTest::qWait(5);
        window().lessons().presentation().end();
        window().findChild<QAction*>("uncover")->trigger();
        m_user->settle();
        if (session.scene().run.photo.moves()) // It may be playing, or the camera may have yet to fail.
            return;
        window().findChild<PlaybackStrip*>()->setPlaying(false);
        m_user->settle();
        const RenderedFigure& rendered = m_user->rendered();
        const Scene scene = session.liveScene();
        if (!rendered.run) {
            QVERIFY(scene.run.photo.isEmpty() || m_cancelled || !m_user->banner().isEmpty() ||
                    !session.missingModel().isEmpty());
            return;
        }
        QCOMPARE(rendered.view->info().name, viewFor(scene.figure, rendered.run->shape()).info().name);
        QCOMPARE(rendered.run->spec.photo.name, scene.run.photo.name);
        QCOMPARE(rendered.run->spec.model, scene.run.model);
        if (std::exchange(m_cancelled, false)) // A cancelled figure may stay unfinished.
            return;
        Cache empty;
        CacheAccess access(empty);
        const RenderedFigure fresh = renderFigure(
            scene, access,
            {m_user->canvas().size(), 1, session.preferences().isDark(), rendered.figure.zoom,
             window().findChild<QWidget*>("canvasTools")->width() + 12.0, std::nullopt, session.slideTitle()});
        const QRect body = fresh.image.rect().adjusted(0, 52, 0, 0);
        QVERIFY2(rendered.image.copy(body) == fresh.image.copy(body),
                 qPrintable(rendered.figure.words() + "\nis not\n" + fresh.figure.words()));
        ++m_compared;
    }

    static bool countsMemory()
    {
        return QFile::exists("/proc/self/status") && !qEnvironmentVariableIsSet("ASAN_OPTIONS") &&
               !qEnvironmentVariableIsSet("TSAN_OPTIONS");
    }

    static qint64 residentKilobytes()
    {
        const QByteArray status = contents("/proc/self/status");
        return status.mid(status.indexOf("VmRSS:") + 6).simplified().split(' ')[0].toLongLong();
    }

    std::unique_ptr<Driver> m_user;
    std::mt19937 m_random{unsigned(qEnvironmentVariableIntValue("VITRINE_SEED"))};
    QTemporaryDir m_folder;
    QStringList m_files;
    bool m_cancelled = false;
    int m_compared = 0;
    qint64 m_mostKilobytes = 0;

private slots:
    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    // First, while the process holds no freed memory that could hide growth.
    void memoryLevelsOffWithTwoHundredPhotos()
    {
        if (!countsMemory())
            QSKIP("This needs Linux's count of memory, and no sanitizer's hoard of it.");
        const QDir photos(m_folder.filePath("photos"));
        photos.mkpath(".");
        QImage(":/samples/coffee.png").scaled(1400, 1050).save(photos.filePath("0.jpg"));
        for (int i = 1; i < 200; ++i)
            QFile::copy(photos.filePath("0.jpg"), photos.filePath(QString("%1.jpg").arg(i)));
        const qint64 before = residentKilobytes();
        m_user->drop(expandFolders({photos.path()}));
        QCOMPARE(m_user->session().photos().count(), 201);

        std::vector<qint64> used;
        for (int i = 1; i <= 200; ++i) {
            m_user->session().showPhoto(i);
            m_user->settle();
            used.push_back(residentKilobytes());
        }
        qInfo("MiB after 50, 100, 150 and 200 photos: %lld, %lld, %lld, %lld", used[49] >> 10, used[99] >> 10,
              used[149] >> 10, used[199] >> 10);
        // Without a limit, the last hundred would add 1,600 MiB.
        QVERIFY(used[199] - used[99] < 80 << 10);
        // The cache's 448 MiB, and room for the photo in use and its scaled copies.
        QVERIFY(std::ranges::max(used) - before < (448 + 200) << 10);
    }

    void memoryDoesNotGrowWithTheThreadsThatDraw()
    {
        if (!countsMemory())
            QSKIP("This needs Linux's count of memory, and no sanitizer's hoard of it.");
        QSemaphore drawn, measured;
        std::vector<std::jthread> threads(8);
        releaseFreeMemory();
        const qint64 before = residentKilobytes();
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                {
                    QImage photo(64, 64, QImage::Format_RGB32), screen(3000, 3000, QImage::Format_RGB32);
                    photo.fill(Qt::gray);
                    QPainter painter(&screen);
                    paintOnRaster(painter, {screen.rect(), 0, {{photo, screen.rect(), Picture::Kind::Photo}}});
                }
                drawn.release();
                measured.acquire();
            });
            drawn.acquire();
        }
        releaseFreeMemory();
        const qint64 added = residentKilobytes() - before;
        measured.release(int(threads.size()));
        // A scaled copy of the photo takes 34 MiB, so one for each thread would add 275.
        QVERIFY2(added < 100 << 10, qPrintable(QString::number(added >> 10)));
    }

    void noRunOfActionsLeavesAStaleFigure()
    {
        makeFiles();
        QTimer answers;
        connect(&answers, &QTimer::timeout, this, &RandomUseTest::dismiss);
        answers.start(20);
        const int asked = qEnvironmentVariableIntValue("VITRINE_ACTIONS");
        const int count = asked > 0 ? asked : 600;
        // A video or a cancelled figure cannot be compared, so a short run may have to go on for a while.
        const auto isShort = [&](int done) { return done <= count || (m_compared <= count / 50 && done <= 5 * count); };
        for (int done = 1; isShort(done) && !QTest::currentTestFailed(); ++done) {
            act();
            if (done % 10 == 0)
                checkFigure();
            m_mostKilobytes = std::max(m_mostKilobytes, residentKilobytes());
        }
        qInfo("%d actions, %d figures compared, at most %lld MiB", count, m_compared, m_mostKilobytes >> 10);
        QVERIFY(m_compared > count / 50);
    }
};

VITRINE_TEST(RandomUseTest)
#include "RandomUseTest.moc"
