#include "gui/views/tour/Step.h"
#include "gui/window/panels/TermLabel.h"
#include "gui/window/shell/PhotoStrip.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "tests/gui/window/Driver.h"

#include <QDialog>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class TourPageTest : public QObject {
    Q_OBJECT

    const FigureSpec& figure() { return m_user->session().scene().figure; }

    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        startAfresh(m_user);
        m_user->press(Qt::Key_6, Qt::ControlModifier);
    }

    void cleanup() { m_user.reset(); }

    void itOpensWithTheArchitectureAndThenThePhotoComesApart()
    {
        QCOMPARE(figure().view, "architecture");
        std::vector<double> seen;
        const QObject listener;
        connect(&m_user->session(), &Session::sceneChanged, &listener, [&] { seen.push_back(figure().apart); });
        m_user->press(Qt::Key_N);
        QTRY_VERIFY_WITH_TIMEOUT(!m_user->window.findChild<PlaybackStrip*>()->isPlaying(), 60'000);
        QVERIFY(seen.size() > 50 && seen.front() == 0 && seen.back() == 1 && std::ranges::is_sorted(seen));
        m_user->press(Qt::Key_Left);
        QCOMPARE(figure().apart, 0.9);
    }

    void theKeyboardReachesEveryStopAndNoWordsScroll()
    {
        for (const char* model : {"vit", "dinov2", "dinov2-registers", "deit-teacher", "timm-avg", "timm-hybrid"}) {
            m_user->session().setModel(fixture(QString("models/") + model));
            m_user->click("Whole model");
            for (const View* view : viewsOn(Page::Tour)) {
                if (!view->suits(*m_user->rendered().run->model))
                    continue;
                const View::Info& stop = view->info();
                QCOMPARE(m_user->rendered().view->info().name, stop.name);
                const QWidget* words = m_user->window.findChild<QWidget*>("tourText");
                QVERIFY(words->isVisible() &&
                        words->accessibleDescription().contains(m_user->rendered().caption.title));
                QVERIFY2(words->height() <= words->parentWidget()->height(), qPrintable(stop.name + ' ' + model));
                m_user->press(Qt::Key_N);
            }
            m_user->press(Qt::Key_Backspace);
            QCOMPARE(figure().view, "tour-readout");
        }
        QCOMPARE(m_user->window.size(), QSize(1280, 720));
    }

    void choicesFollowFromStepToStep()
    {
        m_user->click("tour-attention");
        m_user->click(m_user->centreOf({1, 2}));
        m_user->point(m_user->centreOf({3, 0}, 1));
        QCOMPARE(m_user->rendered().at.key, (Patch{3, 0}));
        m_user->press(Qt::Key_Up, Qt::AltModifier);
        m_user->press(Qt::Key_Right);
        m_user->click("Lower head");
        m_user->click("tourNext");
        const Selection at = m_user->rendered().at;
        QCOMPARE(figure().view, "tour-values");
        QVERIFY(at.patch == (Patch{1, 2}) && at.key == (Patch{2, 0}) && at.layer == 2 && at.head == 1);

        m_user->click("tour-mlp");
        m_user->click("Class token");
        QCOMPARE(m_user->rendered().at.token, 0);
        m_user->click("A patch");
        QVERIFY(m_user->rendered().at.patch == (Patch{1, 2}));

        m_user->press(Qt::Key_Escape);
        QCOMPARE(m_user->rendered().at.token, 0);
        m_user->click("tour-embedding");
        m_user->press(Qt::Key_Escape);
        QVERIFY(m_user->rendered().at.patch == (Patch{1, 2}));

        m_user->click("tour-classes");
        m_user->press(Qt::Key_Up);
        QCOMPARE(figure().temperature, 1.5);
    }

    void aTermLeadsToItsMeaning()
    {
        auto* words = static_cast<TermLabel*>(m_user->window.findChild<QWidget*>("tourText"));
        QHash<QString, QPoint> links;
        for (int y = 0; y < words->height(); y += 4)
            for (int x = 0; x < words->width(); x += 8)
                if (const GlossaryEntry* entry = words->entryAt(QPoint(x, y)))
                    links[entry->name] = {x, y};
        for (const char* name : {"Token", "Dosovitskiy et al. (2021)"}) {
            QVERIFY2(links.contains(name), name);
            QTest::mouseClick(words, Qt::LeftButton, {}, links[name]);
            auto* glossary = m_user->window.findChild<QDialog*>("glossary");
            QVERIFY(glossary);
            const auto* chosen = glossary->findChild<QWidget*>("offer");
            QCOMPARE(chosen->accessibleName(), name);
            QTRY_COMPARE(chosen->visibleRegion().boundingRect(), chosen->rect());
            QTest::keyClicks(glossary->findChild<QLineEdit*>(), "attention sink");
            QVERIFY(chosen->isHidden());
            delete glossary;
            m_user->activate();
        }
        m_user->press(Qt::Key_F1, Qt::ShiftModifier);
        QVERIFY(m_user->window.findChild<QDialog*>("glossary"));
    }

    void usersTextStaysTextBesideTheTerms()
    {
        const QString awkward = "<b>token</b> &amp; **layer**";
        const TermLabel label(m_user->session(), [&] { return std::vector<TermLabel::Paragraph>{{awkward}}; });
        m_user->press(Qt::Key_N);
        QCOMPARE(label.accessibleDescription(), awkward);
    }

    void thePhotoStripTakesTheRoomThatIsFree()
    {
        const QTemporaryDir folder;
        const auto open = [&](int first, int last) {
            QStringList paths;
            for (int i = first; i <= last; ++i) {
                paths << folder.filePath(QString("%1.png").arg(i));
                QFile::copy(fixture("models/photo.png"), paths.back());
            }
            m_user->drop(paths);
        };
        const auto* strip = m_user->window.findChild<PhotoStrip*>();
        const auto shows = [&](int index) { return QRectF(strip->rect()).contains(strip->thumbnailRect(index)); };
        const auto* layers = m_user->window.findChild<PlaybackStrip*>();
        open(1, 9);
        QVERIFY(shows(0) && shows(9));
        open(10, 40);
        QVERIFY(!(shows(0) && shows(40)) && shows(m_user->session().currentPhoto()));
        QCOMPARE(layers->width(), layers->sizeHint().width());
        QCOMPARE(m_user->window.size(), QSize(1280, 720));
    }

    void distanceFollowsThePhotosThatAreOpen()
    {
        m_user->press(Qt::Key_5, Qt::ControlModifier);
        m_user->click("Depth");
        m_user->click("All open");
        m_user->drop({fixture("photos/grey.8bit.png")});
        QCOMPARE(figure().otherPhotos.size(), 2);
        m_user->press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(namesOf(figure().otherPhotos), QStringList{fixture("models/photo.png")});
    }
};

VITRINE_TEST(TourPageTest)
#include "TourPageTest.moc"
