#include "gui/window/state/Dropped.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTextDocumentFragment>

namespace vitrine {

QStringList localFiles(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    if (const QFileInfo typed(data.text().trimmed()); paths.isEmpty() && typed.isAbsolute() && typed.exists())
        paths << typed.filePath();
    return paths;
}

QString rawImageFormat(const QMimeData& data)
{
    const QStringList formats = data.formats().filter(QRegularExpression("^image/"));
    return formats.contains("image/png") ? "image/png" : formats.value(0);
}

/// For a picture that is also a link, a browser gives the link as the URL and the picture's address in the HTML.
QUrl webAddress(const QMimeData& data)
{
    static const QRegularExpression source(R"(<img\b[^>]*?\ssrc\s*=\s*(["'])(.*?)\1)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QUrl inHtml(QTextDocumentFragment::fromHtml(source.match(data.html()).captured(2)).toPlainText());
    for (const QUrl& url : {inHtml, data.urls().value(0), QUrl(data.text().trimmed())})
        if (QStringList{"http", "https", "data"}.contains(url.scheme()))
            return url;
    return {};
}

} // namespace vitrine
