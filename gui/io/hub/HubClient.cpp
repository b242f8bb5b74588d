#include "gui/io/hub/HubClient.h"

#include "gui/scene/Text.h"

#include <QRegularExpression>

#include <condition_variable>
#include <mutex>

namespace vitrine::hub {
namespace {

constexpr int maxRetries = 5;
constexpr std::chrono::milliseconds firstBackoff(250);
constexpr std::chrono::seconds longestWait(60);

struct RejectedToken {};

struct BusyHub {
    int status;
    std::optional<std::chrono::seconds> wait;
};

std::optional<std::chrono::seconds> requestedWait(const HttpClient& http)
{
    static const QRegularExpression rateLimit(R"(\bt\s*=\s*(\d+))");
    const auto match = rateLimit.match(http.status() == 429 ? http.header("RateLimit") : QByteArray());
    bool given = false;
    const int seconds = match.hasMatch() ? match.captured(1).toInt(&given) : http.header("Retry-After").toInt(&given);
    return given ? std::optional(std::chrono::seconds(seconds)) : std::nullopt;
}

QString hashInTag(const QByteArray& tag)
{
    return QString::fromLatin1(tag.startsWith("W/") ? tag.mid(2) : tag).remove('"').toLower();
}

} // namespace

HubClient::HubClient(Reference model, const Progress& progress)
    : m_model(std::move(model)), m_progress(progress), m_http(progress)
{
    m_http.setToken(endpoint(), m_token.value);
}

std::optional<RemoteFile> HubClient::describe(const QString& name)
{
    m_http.setPatience(patience("HF_HUB_ETAG_TIMEOUT"));
    std::optional<RemoteFile> file;
    withRetries([&] { file = describeOnce(name); });
    if (file)
        m_commit = file->commit;
    return file;
}

void HubClient::fetch(const RemoteFile& file, qint64 offset, const Receiver& receive)
{
    m_http.setPatience(patience("HF_HUB_DOWNLOAD_TIMEOUT"));
    m_furthest = offset;
    withRetries([&] {
        if (offset < file.size)
            fetchOnce(file, offset, receive);
    });
}

Error HubClient::error(const QString& cause, const QString& remedy) const
{
    return makeError(Error::Code::Network, m_model.repo, cause, remedy);
}

QUrl HubClient::address(const QString& name) const
{
    QUrl url = endpoint();
    const QString revision = QUrl::toPercentEncoding(m_commit.isEmpty() ? m_model.revisionOrMain() : m_commit);
    url.setPath(url.path(QUrl::FullyEncoded) + '/' + m_model.repo + "/resolve/" + revision + '/' + name,
                QUrl::TolerantMode);
    return url;
}

std::optional<RemoteFile> HubClient::describeOnce(const QString& name)
{
    RemoteFile file{.name = name, .commit = m_commit, .size = -1};
    m_http.open(HttpClient::Method::Head, address(name));
    // The facts are on the hub's redirect. The store that it points to has an ETag that is not the file's hash.
    do {
        if (m_http.header("X-Error-Code") == "RevisionNotFound")
            throw makeError(Error::Code::Model, m_model.repo,
                            "The model has no branch, tag or commit " + m_model.revisionOrMain() + ".",
                            "Check its spelling on the model's page.");
        if (m_http.status() == 404)
            return std::nullopt;
        const bool isFinal = !m_http.isRedirect();
        if (isFinal && m_http.status() != 200)
            refuse();
        const auto fact = [&](const char* linked, const char* plain) {
            return m_http.header(linked).isEmpty() && isFinal ? m_http.header(plain) : m_http.header(linked);
        };
        if (file.commit.isEmpty())
            file.commit = QString::fromLatin1(m_http.header("X-Repo-Commit"));
        if (file.hash.isEmpty())
            file.hash = hashInTag(fact("X-Linked-Etag", "ETag"));
        if (const QByteArray size = fact("X-Linked-Size", "Content-Length"); file.size < 0 && !size.isEmpty())
            file.size = size.toLongLong();
    } while ((file.commit.isEmpty() || file.hash.isEmpty() || file.size < 0) && m_http.followRedirect());

    // The commit and the hash become parts of paths.
    if (!isHex(file.commit, 40) || !(isHex(file.hash, 40) || isHex(file.hash, 64)) || file.size < 0)
        throw error(endpoint().host() +
                        " does not answer as a model hub does: it gave no valid commit, hash and size for " + name +
                        ".",
                    "Sign in to the network if it asks you to, and check HF_ENDPOINT.");
    return file;
}

void HubClient::fetchOnce(const RemoteFile& file, qint64& offset, const Receiver& receive)
{
    // Every attempt starts at the hub, since the links that it hands out expire.
    m_http.open(HttpClient::Method::Get, address(file.name), offset);
    bool redirected = false;
    while (m_http.followRedirect())
        redirected = true;

    const int status = m_http.status();
    const bool resumes = m_http.header("Content-Range").startsWith("bytes " + QByteArray::number(offset) + '-');
    if (status == 403 && redirected)
        throw HttpFailure{"the link to the file was refused", true};
    if (status == 416 || (status == 206 && !resumes)) {
        offset = 0;
        throw HttpFailure{"it sent the wrong part of the file", true};
    }
    if (status == 200)
        offset = 0;
    else if (status != 206)
        refuse();

    for (QByteArray bytes = m_http.read(); !bytes.isEmpty(); bytes = m_http.read()) {
        if (offset + bytes.size() > file.size)
            throw error("The hub sent more of " + file.name + " than it announced.", "Try again later.");
        receive(offset, bytes);
        offset += bytes.size();
        // A poor connection may break any number of times, as long as the download advances.
        if (offset > m_furthest) {
            m_furthest = offset;
            m_failures = 0;
        }
    }
    if (offset < file.size)
        throw HttpFailure{"the connection was cut", true};
}

void HubClient::withRetries(const std::function<void()>& attempt)
{
    for (m_failures = 0;; ++m_failures) {
        std::optional<std::chrono::milliseconds> wait;
        try {
            attempt();
            return;
        } catch (const RejectedToken&) {
            // A public model needs no token, but the hub refuses one that has expired.
            m_isTokenRejected = true;
            m_http.setToken({}, {});
            wait = std::chrono::milliseconds(0);
        } catch (const BusyHub& busy) {
            const bool tooLong = busy.wait && *busy.wait > longestWait;
            if (tooLong || m_failures >= maxRetries)
                throw error(QString("The hub is busy (HTTP %1).").arg(busy.status),
                            tooLong ? QString("Try again in %1 seconds.").arg(busy.wait->count())
                                    : "Try again in a few minutes.");
            wait = busy.wait;
        } catch (const HttpFailure& failure) {
            // With no network at all, the user should hear so at once.
            if ((!failure.interrupted && m_commit.isEmpty()) || m_failures >= maxRetries)
                throw error("The download from " + endpoint().toDisplayString(QUrl::RemoveUserInfo) + " failed (" +
                                failure.reason + ").",
                            failure.remedy.isEmpty() ? "Check the connection and try again; what has arrived is kept."
                                                     : failure.remedy);
        }
        pause(wait.value_or(firstBackoff * (1 << m_failures)), m_progress);
    }
}

void HubClient::refuse() const
{
    const int status = m_http.status();
    if (QList{408, 429, 500, 502, 503, 504}.contains(status))
        throw BusyHub{status, requestedWait(m_http)};
    if (status == 401 && m_http.sentToken())
        throw RejectedToken();
    QString giveToken = "set HF_TOKEN to your access token.";
    if (withholdsToken())
        giveToken = "unset HF_HUB_DISABLE_IMPLICIT_TOKEN and " + giveToken;
    else if (m_isTokenRejected)
        giveToken = "replace the token, which may have expired.";
    const QString rejection =
        m_isTokenRejected ? " The hub rejected your access token, in " + m_token.source + '.' : "";
    const QString hubsMessage = QString::fromUtf8(m_http.header("X-Error-Message")).simplified().left(400);
    if (m_http.header("X-Error-Code") == "GatedRepo")
        throw error("This model is gated." + rejection +
                        (m_http.sentToken() && !hubsMessage.isEmpty() ? " The hub says: " + hubsMessage : ""),
                    "Accept its terms at " + endpoint().toDisplayString(QUrl::RemoveUserInfo) + '/' + m_model.repo +
                        ", and " + giveToken);
    // A fine-grained token may lack the right to read a model that its owner can see.
    if (status == 403 && m_http.sentToken() && !hubsMessage.isEmpty())
        throw error("The hub refused your access token, in " + m_token.source + ", and says: " + hubsMessage,
                    "Change the token's permissions on the hub, or use another.");
    if (status == 401 || status == 403)
        throw error(QString("The hub has no such model, or it is private (HTTP %1).").arg(status) + rejection,
                    "Check the spelling. For a private model, " + giveToken);
    throw error(QString("The hub refused the download (HTTP %1).").arg(status), "Try again later.");
}

void pause(std::chrono::milliseconds time, const Progress& progress)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, progress.stop, time, [] { return false; });
    progress.throwIfCancelled();
}

} // namespace vitrine::hub
