#include "gui/io/photos/WebPhoto.h"
#include "tests/gui/io/Helpers.h"
#include "tests/support/LoopbackServer.h"
#include "tests/support/Runner.h"

using namespace vitrine;
using namespace vitrine::test;

class WebPhotoTest : public QObject {
    Q_OBJECT

    const QByteArray m_photo = contentOf(VITRINE_SAMPLES "/rocket.jpg");
    const QMap<QByteArray, HttpReply> m_pages{
        {"/photo", {.body = m_photo}},
        {"/moved", {302, {{"Location", "/photo"}}}},
        {"/circle", {302, {{"Location", "/circle"}}}},
        {"/local", {302, {{"Location", QUrl::fromLocalFile(VITRINE_SAMPLES "/rocket.jpg").toEncoded()}}}},
        {"/huge", {.headers = {{"Content-Length", "3000000000"}}, .body = m_photo, .stalls = true}},
        {"/cut", {.body = m_photo, .cutAfter = 1000}},
        {"/stalled", {.body = m_photo, .cutAfter = 1000, .stalls = true}},
    };
    const LoopbackServer m_site{[this](const HttpRequest& request) { return m_pages.value(request.path, {404}); }};

private slots:
    void followsRedirects()
    {
        std::pair<qint64, qint64> last;
        const Progress progress{.listener = [&](qint64 done, qint64 total) { last = {done, total}; }};
        QCOMPARE(fetchPhoto(m_site.url("/moved"), progress), m_photo);
        QCOMPARE(last.first, m_photo.size());
        QCOMPARE(last.second, m_photo.size());
    }

    void decodesDataLinks()
    {
        QCOMPARE(fetchPhoto(QUrl("data:image/jpeg;base64," + m_photo.toBase64())), m_photo);
        QCOMPARE(fetchPhoto(QUrl("data:image/png,%89PNG%0D%0A")), "\x89PNG\r\n");
        VERIFY_REFUSED(fetchPhoto(QUrl("data:image/png")), "holds no picture");
    }

    void namesFailures()
    {
        VERIFY_REFUSED(fetchPhoto(m_site.url("/gone")), "HTTP 404");
        VERIFY_REFUSED(fetchPhoto(m_site.url("/circle")), "too many redirects");
        VERIFY_REFUSED(fetchPhoto(m_site.url("/local")), "does not start with http");
        VERIFY_REFUSED(fetchPhoto(m_site.url("/huge")), "at most 200.0 MB");
        VERIFY_REFUSED(fetchPhoto(m_site.url("/cut")), "could not be fetched");
        VERIFY_REFUSED(fetchPhoto(m_site.url("/stalled"), {}, std::chrono::milliseconds(100)), "stopped answering");
    }

    void cancelsWhileTheSiteIsSilent()
    {
        std::stop_source source;
        const Progress progress{source.get_token(), [&](qint64, qint64) { source.request_stop(); }};
        QVERIFY(isCancelled([&] { fetchPhoto(m_site.url("/stalled"), progress); }));
    }
};

VITRINE_TEST(WebPhotoTest)
#include "WebPhotoTest.moc"
