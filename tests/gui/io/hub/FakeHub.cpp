#include "tests/gui/io/hub/FakeHub.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

namespace vitrine::test {
namespace {

QByteArray requestedName(const HttpRequest& request)
{
    return request.path.split('/').last();
}

QByteArray hubHash(const QByteArray& name, const QByteArray& bytes)
{
    if (!name.endsWith(".json"))
        return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
    return QCryptographicHash::hash("blob " + QByteArray::number(bytes.size()) + '\0' + bytes, QCryptographicHash::Sha1)
        .toHex();
}

} // namespace

FakeHub::FakeHub()
    : m_store([this](const HttpRequest& request) {
          HttpReply reply = content(request);
          reply.headers["ETag"] = '"' + QByteArray(64, 'f') + '"';
          if (onStoreReply)
              onStoreReply(m_storeReplies++, reply);
          return reply;
      }),
      m_hub([this](const HttpRequest& request) {
          HttpReply reply = answerAsHub(request);
          if (onHubReply)
              onHubReply(request, reply);
          return reply;
      })
{
    QByteArray noise(300'000, 0);
    std::generate(noise.begin(), noise.end(), [random = QRandomGenerator(1)]() mutable { return char(random()); });
    files = {{"config.json", R"({"model_type": "vit"})"},
             {"preprocessor_config.json", R"({"size": 224})"},
             {"model.safetensors", noise}};
    qputenv("HF_HOME", m_home.path().toLocal8Bit());
    qputenv("HF_ENDPOINT", m_hub.url("/").toEncoded());
    qunsetenv("HF_HUB_OFFLINE");
    qunsetenv("HF_HUB_DISABLE_IMPLICIT_TOKEN");
}

FakeHub::~FakeHub()
{
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("HF_HOME", m_previousHome);
    qunsetenv("HF_ENDPOINT");
    qunsetenv("HF_TOKEN");
    qunsetenv("HF_HUB_DISABLE_IMPLICIT_TOKEN");
}

QString FakeHub::cached(const QString& path) const
{
    return m_home.filePath("hub/models--maker--model/" + path);
}

QString FakeHub::weightsBlob() const
{
    return cached("blobs/" + hubHash("model.safetensors", weights()));
}

QByteArrayList FakeHub::storeRanges() const
{
    QByteArrayList ranges;
    for (const HttpRequest& request : m_store.requests())
        ranges += request.headers.value("range");
    return ranges;
}

HttpReply FakeHub::answerAsHub(const HttpRequest& request) const
{
    const QByteArray name = requestedName(request);
    if (!request.path.contains(repo))
        return {401, {{"X-Error-Code", "RepoNotFound"}, {"WWW-Authenticate", "Bearer realm=\"hub\""}}};
    if (!files.contains(name))
        return {404};

    const QByteArray tag = '"' + hubHash(name, files[name]) + '"';
    HttpReply reply;
    if (isMirror || request.path.startsWith("/api/")) {
        reply = content(request);
        reply.headers["ETag"] = "W/" + tag;
    } else if (name.endsWith(".json")) {
        reply = {307, {{"Location", "/api/resolve-cache" + request.path}, {"X-Linked-Etag", tag}}, "Redirecting"};
    } else {
        reply = {302,
                 {{"Location", m_store.url('/' + name).toEncoded()},
                  {"X-Linked-Etag", tag},
                  {"X-Linked-Size", QByteArray::number(files[name].size())}}};
    }
    reply.headers["X-Repo-Commit"] = commit;
    return reply;
}

HttpReply FakeHub::content(const HttpRequest& request) const
{
    const QByteArray bytes = files.value(requestedName(request));
    if (!request.headers.contains("range"))
        return {.body = bytes};
    const qsizetype from = request.headers["range"].mid(6).chopped(1).toLongLong();
    const QString range = QString("bytes %1-%2/%3").arg(from).arg(bytes.size() - 1).arg(bytes.size());
    return {206, {{"Content-Range", range.toLatin1()}}, bytes.mid(from)};
}

} // namespace vitrine::test
