#include "gui/io/hub/HubSettings.h"

#include "gui/io/hub/Hub.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace vitrine::hub {
namespace {

QString firstSetting(std::initializer_list<const char*> variables, const QString& otherwise = {})
{
    for (const char* variable : variables) {
        if (QString value = qEnvironmentVariable(variable).trimmed(); !value.isEmpty())
            return value;
    }
    return otherwise;
}

QString pathSetting(std::initializer_list<const char*> variables, const QString& otherwise)
{
    static const QRegularExpression reference(R"(\$(?|(\w+)|\{(\w+)\}))");
    QString path = firstSetting(variables, otherwise);
    if (path == "~" || path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    for (auto match = reference.match(path); match.hasMatch();) {
        const QString value = qEnvironmentVariable(qPrintable(match.captured(1)), match.captured());
        path.replace(match.capturedStart(), match.capturedLength(), value);
        match = reference.match(path, match.capturedStart() + value.size());
    }
    return QDir(path).absolutePath();
}

QString hubHome()
{
    return pathSetting({"HF_HOME"}, firstSetting({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface");
}

bool isSwitchedOn(std::initializer_list<const char*> variables)
{
    return QStringList{"1", "ON", "YES", "TRUE"}.contains(firstSetting(variables), Qt::CaseInsensitive);
}

} // namespace

bool isOffline()
{
    return isSwitchedOn({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
}

bool withholdsToken()
{
    return isSwitchedOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"});
}

QUrl endpoint()
{
    QString address = firstSetting({"HF_ENDPOINT"}, "https://huggingface.co");
    while (address.endsWith('/'))
        address.chop(1);
    return {address};
}

QString cacheFolder()
{
    return pathSetting({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hubHome() + "/hub");
}

AccessToken accessToken()
{
    if (withholdsToken())
        return {};
    // A line break would end the header that carries it.
    for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
        if (const QByteArray token = qgetenv(variable).simplified(); !token.isEmpty())
            return {token, QString("the variable ") + variable};
    }
    QFile file(pathSetting({"HF_TOKEN_PATH"}, hubHome() + "/token"));
    return {file.open(QIODevice::ReadOnly) ? file.read(4096).simplified() : QByteArray(),
            "the file " + file.fileName()};
}

std::chrono::seconds patience(const char* variable)
{
    const int seconds = qEnvironmentVariableIntValue(variable);
    return std::chrono::seconds(seconds > 0 ? std::min(seconds, 3600) : 30);
}

} // namespace vitrine::hub
