#include "gui/io/SafeFile.h"
#include "tests/gui/window/Driver.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QProcess>
#include <QSignalSpy>

#include <mutex>

using namespace vitrine;
using namespace vitrine::test;

namespace {

/// Answers as org.freedesktop.ScreenSaver does, and notes each call.
class FakeScreenSaver : public QDBusVirtualObject {
public:
    QString introspect(const QString&) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override
    {
        const std::scoped_lock lock(m_mutex);
        m_calls << QString("%1.%2(%3) %4")
                       .arg(message.interface(), message.member(), message.signature(),
                            message.arguments().value(0).toString());
        return connection.send(message.member() == "Inhibit" ? message.createReply(41U) : message.createReply());
    }

    QStringList calls()
    {
        const std::scoped_lock lock(m_mutex);
        return m_calls;
    }

private:
    std::mutex m_mutex;
    QStringList m_calls;
};

} // namespace

class ScreenAwakeTest : public QObject {
    Q_OBJECT

private slots:
    void theScreenSaverIsHeldOffForTheTalk()
    {
        // A bus of the test's own, at the address that the runner gave the session's.
        const QString address = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
        QProcess bus;
        const auto stop = qScopeGuard([&] {
            bus.terminate();
            bus.waitForFinished();
        });
        const QTemporaryDir folder;
        writeFile(folder.filePath("bus.conf"), // With no services that it could start.
                  R"(<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default"><allow own="*"/>)"
                  R"(<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>)");
        bus.start("dbus-daemon", {"--config-file=" + folder.filePath("bus.conf"), "--nofork", "--print-address",
                                  "--address=" + address});
        QVERIFY(bus.waitForReadyRead());
        {
            const ScreenAwake unanswered;
            QVERIFY(QSignalSpy(&unanswered, &ScreenAwake::refused).wait(60'000));
        }

        FakeScreenSaver saver;
        QDBusConnection desktop = QDBusConnection::connectToBus(address, "desktop");
        QVERIFY(desktop.registerVirtualObject("/org/freedesktop/ScreenSaver", &saver));
        QVERIFY(desktop.registerService("org.freedesktop.ScreenSaver"));
        const QStringList talk{"org.freedesktop.ScreenSaver.Inhibit(ss) Vitrine",
                               "org.freedesktop.ScreenSaver.UnInhibit(u) 41"};
        Driver user;
        user.drop({fixture("models/photo.png")});
        user.addSlide("One", "view=rollout");
        user.press(Qt::Key_F5);
        QTRY_COMPARE(saver.calls(), talk.mid(0, 1));
        user.press(Qt::Key_Escape);
        QTRY_COMPARE(saver.calls(), talk);

        std::make_unique<ScreenAwake>().reset(); // It ends before the answer comes.
        QTRY_COMPARE(saver.calls(), talk + talk);
    }
};

VITRINE_TEST(ScreenAwakeTest)
#include "ScreenAwakeTest.moc"
