#include "tests/gui/export/web/Browser.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

#include <stdexcept>

namespace vitrine::test {

QString Browser::program()
{
    for (const char* name : {"chromium", "google-chrome"})
        if (const QString path = QStandardPaths::findExecutable(name); !path.isEmpty() && !path.startsWith("/snap/"))
            return path;
    return {};
}

Browser::Browser(const QStringList& flags)
{
    // The pipe is descriptors 3 and 4. Chromium's sandbox does not start as root, or in most containers.
    m_process.start("sh",
                    QStringList{"-c", R"(exec "$@" 3<&0 4>&1 </dev/null >&2)", "sh", program(), "--headless",
                                "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                                "--disable-background-networking", "--disable-component-update", "--no-first-run",
                                "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--password-store=basic",
                                "--hide-scrollbars", "--force-color-profile=srgb",
                                "--user-data-dir=" + m_profile.path(), "about:blank"} +
                        flags);
    const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}}).value("targetId");
    m_session = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).value("sessionId").toString();
    for (const char* domain : {"Page", "Runtime", "Log", "Network"})
        call(QString(domain) + ".enable");
    call("Network.emulateNetworkConditions",
         {{"offline", true}, {"latency", 0}, {"downloadThroughput", -1}, {"uploadThroughput", -1}});
    call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
}

Browser::~Browser()
{
    m_process.closeWriteChannel(); // It ends with its pipe.
    m_process.waitForFinished();
}

QJsonObject Browser::call(const QString& method, const QJsonObject& parameters)
{
    QJsonObject request{{"id", ++m_calls}, {"method", method}, {"params", parameters}};
    if (!m_session.isEmpty())
        request["sessionId"] = m_session;
    m_process.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
    while (true) {
        const qsizetype end = m_unread.indexOf('\0');
        if (end < 0) {
            if (!m_process.waitForReadyRead(120'000))
                throw std::runtime_error(method.toStdString() + ": " + m_process.readAllStandardError().toStdString());
            m_unread += m_process.readAllStandardOutput();
            continue;
        }
        const QByteArray text = m_unread.left(end);
        m_unread.remove(0, end + 1);
        const QJsonObject message = QJsonDocument::fromJson(text).object();
        if (message.contains("error") || message["result"].toObject().contains("exceptionDetails"))
            throw std::runtime_error(text.toStdString());
        if (message["id"] == m_calls)
            return message["result"].toObject();
        note(message);
    }
}

void Browser::note(const QJsonObject& event)
{
    const QString method = event["method"].toString();
    const QString url = event["params"]["request"]["url"].toString();
    const bool isOwn = url.section('?', 0, 0) == m_file || url.startsWith("blob:") || url.startsWith("data:");
    if (method == "Runtime.exceptionThrown" || method == "Runtime.consoleAPICalled" || method == "Log.entryAdded" ||
        (method == "Network.requestWillBeSent" && !isOwn))
        m_problems << QJsonDocument(event).toJson(QJsonDocument::Compact);
    m_loads += method == "Page.loadEventFired";
}

QJsonValue Browser::evaluate(const QString& script)
{
    const QJsonObject reply =
        call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
    return reply["result"]["value"];
}

void Browser::settle()
{
    evaluate(R"((async () => {
        do await new Promise(requestAnimationFrame);
        while (document.querySelector("[aria-busy=true]"));
    })())");
}

void Browser::setScreen(QSize size, bool isPhone, bool isDark)
{
    m_isPhone = isPhone;
    call("Emulation.setDeviceMetricsOverride",
         {{"width", size.width()}, {"height", size.height()}, {"deviceScaleFactor", 1}, {"mobile", isPhone}});
    call("Emulation.setTouchEmulationEnabled", {{"enabled", isPhone}});
    const QJsonObject scheme{{"name", "prefers-color-scheme"}, {"value", isDark ? "dark" : "light"}};
    call("Emulation.setEmulatedMedia", {{"features", QJsonArray{scheme}}});
    settle();
}

void Browser::open(const QString& file, const QString& address)
{
    m_file = QUrl::fromLocalFile(file).toString(QUrl::FullyEncoded);
    const int loads = m_loads;
    call("Page.navigate", {{"url", m_file + address}});
    while (m_loads == loads)
        call("Page.getFrameTree");
    settle();
}

void Browser::goTo(const QString& address)
{
    evaluate(QString(R"(new Promise((done) => {
        history.replaceState(null, "", "#elsewhere");
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = "%1";
    }))")
                 .arg(address));
    settle();
}

QRectF Browser::rectOf(const QString& selector)
{
    const QJsonValue rect = evaluate(QString(R"({
        const found = document.querySelector("%1");
        found.scrollIntoView({ block: "center" });
        found.getBoundingClientRect().toJSON();
    })")
                                         .arg(selector));
    return {rect["x"].toDouble(), rect["y"].toDouble(), rect["width"].toDouble(), rect["height"].toDouble()};
}

void Browser::point(const QString& action, const QRectF& rect, QPointF where)
{
    QJsonObject at{{"x", rect.x() + where.x() * rect.width()}, {"y", rect.y() + where.y() * rect.height()}};
    if (action.startsWith("touch")) {
        call("Input.dispatchTouchEvent", {{"type", action}, {"touchPoints", QJsonArray{at}}});
        return;
    }
    at["type"] = action;
    call("Input.dispatchMouseEvent", at);
}

void Browser::tap(const QString& selector, QPointF where)
{
    const QRectF rect = rectOf(selector);
    QJsonObject at{{"x", rect.x() + where.x() * rect.width()}, {"y", rect.y() + where.y() * rect.height()}};
    // With times of their own, so that a busy machine does not make it a long touch.
    at["timestamp"] = evaluate("Date.now() / 1000");
    if (m_isPhone) {
        call("Input.dispatchTouchEvent",
             {{"type", "touchStart"}, {"touchPoints", QJsonArray{at}}, {"timestamp", at["timestamp"]}});
        call("Input.dispatchTouchEvent",
             {{"type", "touchEnd"}, {"touchPoints", QJsonArray()}, {"timestamp", at["timestamp"].toDouble() + 0.001}});
    } else {
        at["button"] = "left";
        at["clickCount"] = 1;
        for (const char* type : {"mousePressed", "mouseReleased"}) {
            at["type"] = type;
            call("Input.dispatchMouseEvent", at);
        }
    }
    settle();
}

void Browser::slide(const QString& selector, QPointF from, QPointF to)
{
    const QRectF rect = rectOf(selector);
    point(m_isPhone ? "touchStart" : "mouseMoved", rect, from);
    point(m_isPhone ? "touchMove" : "mouseMoved", rect, to);
    settle();
}

void Browser::lift()
{
    if (m_isPhone)
        call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", QJsonArray()}});
    settle();
}

void Browser::press(const QString& key)
{
    for (const char* type : {"keyDown", "keyUp"})
        call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
    settle();
}

QString Browser::text(const QString& selector)
{
    return evaluate(QString(R"(document.querySelector("%1").textContent)").arg(selector)).toString();
}

QImage Browser::screenshot(const QString& selector)
{
    evaluate("Promise.all([...document.images].map((image) => image.decode()))");
    const QRect rect = rectOf(selector).toRect();
    const QString png = call("Page.captureScreenshot").value("data").toString();
    return QImage::fromData(QByteArray::fromBase64(png.toLatin1())).copy(rect);
}

} // namespace vitrine::test
