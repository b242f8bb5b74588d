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

} // namespace

bool isOffline()
{
    const QString value = firstSetting({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
    return QStringList{"1", "ON", "YES", "TRUE"}.contains(value, Qt::CaseInsensitive);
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

QByteArray accessToken()
{
    QByteArray token = firstSetting({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}).toUtf8();
    QFile file(pathSetting({"HF_TOKEN_PATH"}, hubHome() + "/token"));
    if (token.isEmpty() && file.open(QIODevice::ReadOnly))
        token = file.read(4096);
    // A line break would end the header that carries it.
    return token.simplified();
}

std::chrono::seconds patience(const char* variable)
{
    const int seconds = qEnvironmentVariableIntValue(variable);
    return std::chrono::seconds(seconds > 0 ? std::min(seconds, 3600) : 30);
}

} // namespace vitrine::hub
