#include "tests/gui/window/Driver.h"

#include <QPlainTextEdit>

using namespace vitrine;
using namespace vitrine::test;

/// Its two screens are in fixtures/screens.
class TwoScreensTest : public QObject {
    Q_OBJECT

    static QScreen* laptop() { return QGuiApplication::screens()[0]; }
    static QScreen* projector() { return QGuiApplication::screens()[1]; }

    static QWidget* audience()
    {
        for (QWidget* window : QApplication::topLevelWidgets())
            if (window->isVisible() && qobject_cast<AudienceWindow*>(window))
                return window;
        return nullptr;
    }

    Presentation& presentation() { return m_user->window.lessons().presentation(); }

    bool showsNotes()
    {
        return std::ranges::any_of(m_user->window.findChildren<QPlainTextEdit*>(), [](const QPlainTextEdit* field) {
            return field->isVisible() && field->toPlainText().contains("Private");
        });
    }

    void pressAndArrive(Qt::Key key)
    {
        m_user->press(key);
        QTRY_VERIFY(presentation().screens().privacy() != TalkScreens::Privacy::Moving);
        m_user->activate();
    }

    /// Sees every event, and so every moment at which something could be painted.
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && m_user && showsNotes())
            m_leaks += presentation().isOn()
                           ? int(!audience() || audience()->geometry().intersects(m_user->window.geometry()))
                           : int(m_hasTalked);
        m_hasTalked |= m_user && presentation().isOn();
        return false;
    }

    std::unique_ptr<Driver> m_user;
    int m_leaks = 0;
    bool m_hasTalked = false;

private slots:
    void init()
    {
        QCOMPARE(QGuiApplication::screens().size(), 2);
        startAfresh(m_user);
        for (const char* flags : {"view=attention layer=1 query=1,1", "view=patches"}) {
            m_user->addSlide(flags, flags);
            m_user->editor().setText(&Slide::notes, "Private words");
        }
        m_hasTalked = false;
        qApp->installEventFilter(this);
    }

    void cleanup()
    {
        qApp->removeEventFilter(this);
        m_user.reset();
        QCOMPARE(std::exchange(m_leaks, 0), 0);
    }

    void slidesGoToTheOtherScreenAndOneKeySwaps()
    {
        pressAndArrive(Qt::Key_F5);
        for (const auto& [own, other] : {std::pair(laptop(), projector()), {projector(), laptop()}}) {
            QCOMPARE(audience()->geometry(), other->geometry());
            QCOMPARE(m_user->window.geometry(), own->geometry());
            QCOMPARE(m_user->rendered().image.size(), other->size());
            QVERIFY(showsNotes() && audience()->findChildren<QWidget*>().isEmpty());
            pressAndArrive(Qt::Key_X);
            QVERIFY(!showsNotes()); // The key may have been pressed by mistake.
            m_user->press(Qt::Key_S);
        }
        m_user->press(Qt::Key_S);
        QVERIFY(!showsNotes());
        m_user->press(Qt::Key_Escape);
        QVERIFY(!audience() && !m_user->window.isFullScreen());
        QCOMPARE(m_user->window.screen(), laptop());
    }

    void aScreenThatCouldBeTheProjectorGetsNoNotesUnasked()
    {
        m_user->window.setGeometry(projector()->geometry());
        QTRY_COMPARE(m_user->window.screen(), projector());
        pressAndArrive(Qt::Key_F5);
        QCOMPARE(audience()->geometry(), laptop()->geometry());
        QVERIFY(!showsNotes() && !m_user->named<QWidget>("Next"));
        pressAndArrive(Qt::Key_X);
        QCOMPARE(audience()->geometry(), projector()->geometry());
        QVERIFY(showsNotes());
        m_user->press(Qt::Key_Escape); // The list of slides has notes too.
        QVERIFY(laptop()->geometry().contains(m_user->window.geometry().center()));
    }

    void theNotesGoWhenEitherScreenDoes()
    {
        for (const auto& [gone, left] : {std::pair(projector(), laptop()), {laptop(), projector()}}) {
            pressAndArrive(Qt::Key_F5);
            QVERIFY(showsNotes());
            emit qGuiApp->screenRemoved(gone);
            QVERIFY(!showsNotes() && !audience());
            m_user->activate();
            QCOMPARE(m_user->window.geometry(), left->geometry());
            QCOMPARE(m_user->rendered().image.size(), left->size());
            m_user->press(Qt::Key_S);
            QVERIFY(!showsNotes());
            m_user->press(Qt::Key_Escape);
            QVERIFY(!showsNotes());
            m_user->activate();
        }
    }

    void typingAndEscapingShowNothingAndChangeNothing()
    {
        m_user->session().setModel(fixture("models/clip"));
        m_user->settle();
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        m_user->editor().setHidden(HiddenPart::Both);
        const Lesson before = m_user->editor().lesson();
        m_user->press(Qt::Key_F5, Qt::ShiftModifier);
        QTRY_VERIFY(presentation().showsPrivateParts());
        m_user->activate();
        for (const QString words : {"dog ears, foxes", "b 1.s"}) { // The second time, the side panel is covered.
            const QRect place = m_user->window.geometry();
            m_user->press(Qt::Key_W);
            for (const QChar letter : words)
                QTest::keyClick(m_user->window.windowHandle(), letter.toLatin1());
            m_user->press(Qt::Key_Return);
            QVERIFY(m_user->session().scene().run.words.contains(words.section(',', 0, 0)));
            QVERIFY(m_user->window.geometry() == place &&
                    m_user->window.lessons().prefetcher().hidden() == HiddenPart::Both);
            m_user->press(Qt::Key_Escape);
            if (presentation().showsPrivateParts())
                pressAndArrive(Qt::Key_X);
        }
        for (const Qt::Key key :
             {Qt::Key_Escape, Qt::Key_Escape, Qt::Key_Escape, Qt::Key_Return, Qt::Key_Space, Qt::Key_L, Qt::Key_B})
            m_user->press(key);
        QVERIFY(!presentation().isOn() && !QApplication::activePopupWidget());
        QVERIFY(!m_user->canvas().isVisible() && !m_user->window.findChild<QWidget*>("sidePanel")->isVisible());
        QVERIFY(m_user->editor().lesson() == before);

        qApp->removeEventFilter(this);
        m_user->click("Show the slides and notes");
        QVERIFY(m_user->canvas().isVisible() && m_user->window.lessons().showsPanel());
    }

    void aScreenThatComesBackIsUsedAgain()
    {
        pressAndArrive(Qt::Key_F5);
        emit qGuiApp->screenRemoved(projector());
        emit qGuiApp->screenAdded(projector());
        QTRY_VERIFY(showsNotes());
        QCOMPARE(audience()->geometry(), projector()->geometry());
    }

    void aWindowThatIsMovedOntoTheSlidesCoversItsNotes()
    {
        pressAndArrive(Qt::Key_F5);
        m_user->window.setGeometry(projector()->geometry());
        m_user->settle();
        QVERIFY(!showsNotes());
        pressAndArrive(Qt::Key_X);
        QVERIFY(showsNotes());
        QCOMPARE(m_user->window.geometry(), laptop()->geometry());
    }

    void aWindowThatFillsItsScreenHasNotLeftIt()
    {
        pressAndArrive(Qt::Key_F5);
        m_user->window.overrideWindowState(Qt::WindowNoState); // As Qt can believe after a move on X11.
        m_user->settle();
        QVERIFY(showsNotes() && presentation().screens().privacy() == TalkScreens::Privacy::Private);
    }

    void bothScreensWorkTheSlide()
    {
        pressAndArrive(Qt::Key_F5);
        const auto onAudience = [&](Patch patch) { return m_user->centreOf(patch) * m_user->rendered().magnification; };
        QTest::mouseClick(audience(), Qt::LeftButton, {}, onAudience({2, 3}).toPoint());
        m_user->settle();
        QVERIFY((m_user->rendered().at.patch == Patch{2, 3}));
        m_user->click(m_user->canvas().fromAudience(onAudience({1, 2})));
        QVERIFY((m_user->rendered().at.patch == Patch{1, 2}));

        const QImage before = audience()->grab().toImage();
        QTest::mouseClick(m_user->named<QWidget>("Layer"), Qt::LeftButton);
        m_user->settle();
        QVERIFY(audience()->grab().toImage() != before);

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(fixture("photos/jpeg6.turned.jpg"))});
        QDragEnterEvent enter = dragEnter({600, 300}, Qt::CopyAction, data);
        QDropEvent drop({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(audience(), &enter);
        QApplication::sendEvent(audience(), &drop);
        m_user->settle();
        QVERIFY(m_user->rendered().run->spec.photo.name.endsWith("turned.jpg"));

        QCOMPARE(m_user->named<QWidget>("Next")->accessibleDescription(), "view=patches");
        QTRY_VERIFY(!m_user->window.lessons().prefetcher().preview().isNull());
        QTest::keyClick(audience(), Qt::Key_Right);
        m_user->settle();
        QCOMPARE(m_user->rendered().view->info().name, "patches");
        audience()->close();
        QVERIFY(!presentation().isOn());
    }
};

VITRINE_TEST(TwoScreensTest)
#include "TwoScreensTest.moc"
