#include "gui/io/photos/WebPhoto.h"

#include "gui/io/Http.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

constexpr auto saveItInstead = "Save the picture from the browser, and open that file.";

void checkWebPhotoSize(qint64 bytes, const QString& name)
{
    if (bytes > maxWebPhotoBytes)
        throw makeError(Error::Code::Limit, name, "A linked photo may hold at most " + sizeText(maxWebPhotoBytes) + ".",
                        saveItInstead);
}

QByteArray dataLinkBytes(const QUrl& url)
{
    const QByteArray link = QByteArray::fromPercentEncoding(url.toEncoded());
    const qsizetype comma = link.indexOf(',');
    if (comma < 0)
        throw makeError(Error::Code::Photo, {}, "The data link holds no picture.", saveItInstead);
    const QByteArray payload = link.mid(comma + 1);
    QByteArray bytes = link.left(comma).toLower().endsWith(";base64") ? QByteArray::fromBase64(payload) : payload;
    checkWebPhotoSize(bytes.size(), {});
    return bytes;
}

} // namespace

QByteArray fetchPhoto(const QUrl& url, const Progress& progress, std::chrono::milliseconds patience)
{
    if (url.scheme() == "data")
        return dataLinkBytes(url);

    const QString name = url.toDisplayString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    try {
        HttpClient http(progress);
        http.setPatience(patience);
        http.open(HttpClient::Method::Get, url);
        while (http.followRedirect()) {
        }
        if (http.status() != 200)
            throw makeError(Error::Code::Network, name,
                            QString("The site did not hand over the picture (HTTP %1).").arg(http.status()),
                            saveItInstead);
        const qint64 total = http.header("Content-Length").toLongLong();
        checkWebPhotoSize(total, name);
        QByteArray bytes;
        for (QByteArray part = http.read(); !part.isEmpty(); part = http.read()) {
            checkWebPhotoSize(bytes.size() + part.size(), name);
            bytes += part;
            progress.report(bytes.size(), total);
        }
        // Qt does not always count a connection that closes early as an error.
        if (bytes.size() < total)
            throw HttpFailure{"the connection was cut"};
        return bytes;
    } catch (const HttpFailure& failure) {
        throw makeError(Error::Code::Network, name, "The picture could not be fetched (" + failure.reason + ").",
                        failure.remedy.isEmpty()
                            ? "Check the connection, or save the picture from the browser and open that file."
                            : failure.remedy);
    }
}

} // namespace vitrine
