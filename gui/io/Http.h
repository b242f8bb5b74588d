#pragma once

#include "core/base/Progress.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QSslConfiguration>

#include <chrono>
#include <memory>
#include <optional>

namespace vitrine {

/// No answer came, or only part of one.
struct HttpFailure {
    /// A phrase, such as "Connection refused".
    QString reason;
    /// The server was reached, so another try may well work.
    bool interrupted = false;
    /// Empty where checking the connection is all that can be advised.
    QString remedy;
};

/// One request at a time, blocking, for the thread that made it. Calls throw HttpFailure or Cancelled.
/// Qt takes proxies from the environment and the system's settings. Besides the system's certificate authorities,
/// it trusts those that Python is told of through SSL_CERT_FILE and its like.
class HttpClient {
public:
    enum class Method { Head, Get };

    explicit HttpClient(Progress progress);

    void setPatience(std::chrono::milliseconds silence) { m_patience = silence; }
    /// The token goes to the scheme, host and port of `origin`, and nowhere else.
    void setToken(const QUrl& origin, const QByteArray& token);

    /// Waits for the reply's headers. A positive `offset` asks for the bytes from there on.
    void open(Method method, const QUrl& url, qint64 offset = 0);
    /// If the reply is a redirect, repeats the request at its target and returns true.
    bool followRedirect();

    int status() const;
    bool isRedirect() const;
    bool sentToken() const { return m_reply->request().hasRawHeader("Authorization"); }
    QByteArray header(const char* name) const { return m_reply->rawHeader(name); }
    /// The next part of the body, or nothing at its end.
    QByteArray read();

private:
    void send(const QUrl& url);
    void waitUntil(const std::function<bool()>& ready);
    HttpFailure failure() const;

    Progress m_progress;
    std::chrono::milliseconds m_patience = std::chrono::seconds(30);
    QUrl m_tokenOrigin;
    QByteArray m_token;
    Method m_method = Method::Get;
    qint64 m_offset = 0;
    int m_redirects = 0;
    std::optional<QSslConfiguration> m_encryption;
    QEventLoop m_loop;
    QNetworkAccessManager m_network;
    std::unique_ptr<QNetworkReply> m_reply;
};

} // namespace vitrine
