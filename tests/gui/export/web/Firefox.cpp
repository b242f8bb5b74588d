#include "tests/gui/export/web/Firefox.h"

#include "gui/io/SafeFile.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QUrl>

#include <stdexcept>

namespace vitrine::test {

QString firefoxProgram()
{
    return QStandardPaths::findExecutable("firefox-esr");
}

QJsonValue evaluateInFirefox(QByteArray page, const QString& expression)
{
    // The page's policy gains this one script, which prints its outcome on a line of the standard output.
    const QByteArray script = "Promise.resolve().then(() => " + expression.toUtf8() + R"().then(
        (value) => dump("\nVALUE " + JSON.stringify([value]) + "\n"), (error) => dump("\nFAULT " + error + "\n"));)";
    const QByteArray hash = QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64();
    page.replace("script-src ", "script-src 'sha256-" + hash + "' ");
    const QTemporaryDir profile;
    writeFile(profile.filePath("page.html"), page + "<script>" + script + "</script>");
    writeFile(profile.filePath("user.js"), QByteArray(R"(user_pref("browser.dom.window.dump.enabled", true);
        user_pref("network.dns.disabled", true);
        user_pref("network.proxy.type", 0);
        user_pref("datareporting.policy.dataSubmissionEnabled", false);)"));

    QProcess firefox;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("HOME", profile.path());
    firefox.setProcessEnvironment(environment);
    firefox.start(firefoxProgram(), {"--headless", "--no-remote", "--offline", "--profile", profile.path(),
                                     QUrl::fromLocalFile(profile.filePath("page.html")).toString()});
    QByteArray line;
    while (!line.startsWith("VALUE ") && !line.startsWith("FAULT ")) {
        if (!firefox.canReadLine() && !firefox.waitForReadyRead(300'000))
            throw std::runtime_error("Firefox gave no value: " + firefox.readAllStandardError().toStdString());
        line = firefox.canReadLine() ? firefox.readLine() : QByteArray();
    }
    firefox.terminate();
    firefox.waitForFinished();
    if (line.startsWith("FAULT "))
        throw std::runtime_error(line.toStdString());
    return QJsonDocument::fromJson(line.mid(6)).array().first();
}

} // namespace vitrine::test
