#pragma once

#include "core/base/Error.h"
#include "gui/io/Http.h"
#include "gui/io/hub/HubCache.h"
#include "gui/io/hub/HubSettings.h"

#include <optional>

namespace vitrine::hub {

/// The hub's /resolve/ route for one model, with retries. Throws Error or Cancelled.
class HubClient {
public:
    /// Takes the bytes that belong at `offset`, which is where the last ones ended, or 0 to start again.
    using Receiver = std::function<void(qint64 offset, const QByteArray& bytes)>;

    HubClient(Reference model, const Progress& progress);

    /// Nothing if there is no such file. The first answer pins the commit for all later ones.
    std::optional<RemoteFile> describe(const QString& name);
    /// Delivers the file from `offset` to its end.
    void fetch(const RemoteFile& file, qint64 offset, const Receiver& receive);

    /// Empty until a file has been described.
    QString commit() const { return m_commit; }
    /// Where the token came from, if the hub rejected it and the client went on without.
    QString rejectedTokenSource() const { return m_isTokenRejected ? m_token.source : QString(); }

    Error error(const QString& cause, const QString& remedy) const;

private:
    QUrl address(const QString& name) const;
    std::optional<RemoteFile> describeOnce(const QString& name);
    void fetchOnce(const RemoteFile& file, qint64& offset, const Receiver& receive);
    void withRetries(const std::function<void()>& attempt);
    [[noreturn]] void refuse() const;

    Reference m_model;
    AccessToken m_token = accessToken();
    bool m_isTokenRejected = false;
    QString m_commit;
    Progress m_progress;
    HttpClient m_http;
    int m_failures = 0;
    qint64 m_furthest = 0;
};

/// Sleeps, unless cancelled.
void pause(std::chrono::milliseconds time, const Progress& progress);

} // namespace vitrine::hub
