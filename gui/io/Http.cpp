#include "gui/io/Http.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QTimer>

#include <array>

namespace vitrine {
namespace {

constexpr int maxRedirects = 10;
constexpr qint64 replyBufferBytes = 4 << 20;

bool haveSameOrigin(const QUrl& first, const QUrl& second)
{
    const int usualPort = first.scheme() == "https" ? 443 : 80;
    return first.scheme() == second.scheme() && first.host() == second.host() &&
           first.port(usualPort) == second.port(usualPort);
}

// httpx reads the first two, and requests, which huggingface_hub used before 1.0, the others.
constexpr std::array authorityVariables{"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};

// The variable names a PEM file, or a folder of them.
QList<QSslCertificate> authoritiesIn(const char* variable)
{
    const QFileInfo place(qEnvironmentVariable(variable));
    QList<QSslCertificate> authorities;
    for (const QFileInfo& entry : place.isDir() ? QDir(place.filePath()).entryInfoList(QDir::Files) : QList{place}) {
        if (QFile file(entry.filePath()); entry.isFile() && file.open(QIODevice::ReadOnly))
            authorities += QSslCertificate::fromDevice(&file);
    }
    return authorities;
}

QSslConfiguration encryptionSettings()
{
    QList<QSslCertificate> authorities;
    for (const char* variable : authorityVariables)
        authorities += authoritiesIn(variable);
    QSslConfiguration settings = QSslConfiguration::defaultConfiguration();
    if (!authorities.isEmpty())
        settings.setCaCertificates(authorities + QSslConfiguration::systemCaCertificates());
    return settings;
}

QString certificateRemedy()
{
    for (const char* variable : authorityVariables) {
        if (!qEnvironmentVariableIsEmpty(variable) && authoritiesIn(variable).isEmpty())
            return QString("Correct %1: there is no PEM certificate at %2.")
                .arg(variable, qEnvironmentVariable(variable));
    }
    return "If your network inspects encrypted connections, set SSL_CERT_FILE to its certificate authority's PEM file.";
}

} // namespace

HttpClient::HttpClient(Progress progress) : m_progress(std::move(progress)) {}

void HttpClient::setToken(const QUrl& origin, const QByteArray& token)
{
    m_tokenOrigin = origin;
    m_token = token;
}

void HttpClient::open(Method method, const QUrl& url, qint64 offset)
{
    m_method = method;
    m_offset = offset;
    m_redirects = 0;
    send(url);
}

bool HttpClient::followRedirect()
{
    if (!isRedirect())
        return false;
    const QUrl target = m_reply->url().resolved(QUrl::fromEncoded(header("Location")));
    if (++m_redirects > maxRedirects)
        throw HttpFailure{"too many redirects"};
    if (m_reply->url().scheme() == "https" && target.scheme() != "https")
        throw HttpFailure{"a redirect to an unencrypted address"};
    send(target);
    return true;
}

int HttpClient::status() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

bool HttpClient::isRedirect() const
{
    return status() / 100 == 3 && m_reply->hasRawHeader("Location");
}

QByteArray HttpClient::read()
{
    waitUntil([this] { return m_reply->bytesAvailable() > 0; });
    QByteArray bytes = m_reply->readAll();
    if (bytes.isEmpty() && m_reply->error() != QNetworkReply::NoError)
        throw failure();
    return bytes;
}

void HttpClient::send(const QUrl& url)
{
    m_progress.throwIfCancelled();
    // Qt would just as gladly open a local file.
    if (url.scheme() != "http" && url.scheme() != "https")
        throw HttpFailure{"the address does not start with http or https"};

    QNetworkRequest request(url);
    // Qt's own redirects carry the token to other hosts, and lose the redirect's headers.
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    // Only HTTP/1 holds the sender back when the buffer is full.
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    if (url.scheme() == "https") {
        if (!m_encryption)
            m_encryption = encryptionSettings();
        request.setSslConfiguration(*m_encryption);
    }
    request.setRawHeader("User-Agent", "Vitrine");
    request.setRawHeader("Accept-Encoding", "identity");
    if (m_offset > 0)
        request.setRawHeader("Range", "bytes=" + QByteArray::number(m_offset) + '-');
    if (!m_token.isEmpty() && haveSameOrigin(url, m_tokenOrigin))
        request.setRawHeader("Authorization", "Bearer " + m_token);

    m_reply.reset();
    m_reply.reset(m_method == Method::Head ? m_network.head(request) : m_network.get(request));
    m_reply->setReadBufferSize(replyBufferBytes);
    QObject::connect(m_reply.get(), &QNetworkReply::metaDataChanged, &m_loop, &QEventLoop::quit);
    QObject::connect(m_reply.get(), &QNetworkReply::readyRead, &m_loop, &QEventLoop::quit);
    QObject::connect(m_reply.get(), &QNetworkReply::finished, &m_loop, &QEventLoop::quit);
    // Letting a reply without a body finish keeps its connection open for the next request.
    waitUntil([this] { return m_method == Method::Get && status() != 0; });
    if (status() == 0)
        throw failure();
}

void HttpClient::waitUntil(const std::function<bool()>& ready)
{
    const QDeadlineTimer deadline(m_patience);
    QTimer tick;
    QObject::connect(&tick, &QTimer::timeout, &m_loop, &QEventLoop::quit);
    tick.start(50);
    m_progress.throwIfCancelled();
    while (!ready() && !m_reply->isFinished()) {
        if (deadline.hasExpired())
            throw HttpFailure{"it stopped answering", status() != 0};
        // An application that is quitting runs no more event loops.
        if (m_loop.exec(QEventLoop::ExcludeUserInputEvents) < 0)
            throw Cancelled();
        m_progress.throwIfCancelled();
    }
}

HttpFailure HttpClient::failure() const
{
    return {m_reply->errorString(), status() != 0 || m_reply->error() == QNetworkReply::RemoteHostClosedError,
            m_reply->error() == QNetworkReply::SslHandshakeFailedError ? certificateRemedy() : QString()};
}

} // namespace vitrine
