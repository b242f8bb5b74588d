#pragma once

#include "tests/support/LoopbackServer.h"

#include <QTemporaryDir>

namespace vitrine::test {

/// A hub with one model, and an empty cache. While it lives, the environment points at both.
/// Like the real hub, it redirects to its own host for small files and to a store on another port for weights.
class FakeHub {
public:
    static constexpr auto repo = "maker/model";
    static constexpr auto commit = "0123456789abcdef0123456789abcdef01234567";

    FakeHub();
    ~FakeHub();

    /// Set these before a download starts.
    QMap<QByteArray, QByteArray> files;
    /// Answer every request directly, as a mirror does.
    bool isMirror = false;
    /// May change any reply of the hub.
    std::function<void(const HttpRequest&, HttpReply&)> onHubReply;
    /// May change the store's replies, which are counted from 0.
    std::function<void(int index, HttpReply&)> onStoreReply;

    QByteArray weights() const { return files.value("model.safetensors"); }
    /// A path under the model's folder in the cache.
    QString cached(const QString& path) const;
    QString snapshot() const { return cached("snapshots/") + commit; }
    QString weightsBlob() const;
    /// The Range header of each request to the store.
    QByteArrayList storeRanges() const;

    const LoopbackServer& hubServer() const { return m_hub; }
    const LoopbackServer& storeServer() const { return m_store; }

private:
    HttpReply answerAsHub(const HttpRequest& request) const;
    HttpReply content(const HttpRequest& request) const;

    QTemporaryDir m_home;
    QByteArray m_previousHome = qgetenv("HF_HOME");
    int m_storeReplies = 0;
    LoopbackServer m_store;
    LoopbackServer m_hub;
};

} // namespace vitrine::test
