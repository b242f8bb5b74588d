#include "gui/window/presenting/ScreenAwake.h"

#if defined(Q_OS_WIN)
#include <windows.h>
#elif defined(Q_OS_MACOS)
#include <IOKit/pwr_mgt/IOPMLib.h>
#else
#include <QCoreApplication>
#include <QDBusConnection>
#include <QDBusPendingReply>
#include <QPointer>
#endif

namespace vitrine {

#if defined(Q_OS_WIN)

ScreenAwake::ScreenAwake()
{
    if (SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED) != 0)
        m_request = 0;
    else
        QMetaObject::invokeMethod(this, &ScreenAwake::refused, Qt::QueuedConnection);
}

ScreenAwake::~ScreenAwake()
{
    if (m_request)
        SetThreadExecutionState(ES_CONTINUOUS);
}

#elif defined(Q_OS_MACOS)

ScreenAwake::ScreenAwake()
{
    IOPMAssertionID assertion = 0;
    if (IOPMAssertionCreateWithName(kIOPMAssertionTypePreventUserIdleDisplaySleep, kIOPMAssertionLevelOn,
                                    CFSTR("Presenting a lesson"), &assertion) == kIOReturnSuccess)
        m_request = assertion;
    else
        QMetaObject::invokeMethod(this, &ScreenAwake::refused, Qt::QueuedConnection);
}

ScreenAwake::~ScreenAwake()
{
    if (m_request)
        IOPMAssertionRelease(*m_request);
}

#else

namespace {

QDBusPendingCall callScreenSaver(const QString& method, const QVariantList& arguments)
{
    const QString service = "org.freedesktop.ScreenSaver";
    QDBusMessage call = QDBusMessage::createMethodCall(service, "/org/freedesktop/ScreenSaver", service, method);
    call.setArguments(arguments);
    return QDBusConnection::sessionBus().asyncCall(call);
}

} // namespace

ScreenAwake::ScreenAwake()
{
    const QDBusPendingCall call = callScreenSaver("Inhibit", {QString("Vitrine"), QString("Presenting a lesson")});
    if (call.isError()) { // With no bus, Qt never reports the call as finished.
        QMetaObject::invokeMethod(this, &ScreenAwake::refused, Qt::QueuedConnection);
        return;
    }
    // The answer may come after a short talk has ended, so its watcher outlives this object.
    auto* watcher = new QDBusPendingCallWatcher(call, QCoreApplication::instance());
    connect(watcher, &QDBusPendingCallWatcher::finished, watcher, [watcher, self = QPointer(this)] {
        const QDBusPendingReply<quint32> reply = *watcher;
        if (self && reply.isError())
            emit self->refused();
        else if (self)
            self->m_request = reply.value();
        else if (!reply.isError())
            callScreenSaver("UnInhibit", {reply.value()});
        watcher->deleteLater();
    });
}

ScreenAwake::~ScreenAwake()
{
    if (m_request)
        callScreenSaver("UnInhibit", {*m_request});
}

#endif

} // namespace vitrine
