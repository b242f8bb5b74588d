#include "gui/io/Http.h"
#include "tests/support/Programs.h"
#include "tests/support/Runner.h"

#include <QSslKey>
#include <QSslSocket>
#include <QTcpServer>
#include <QTemporaryDir>

using namespace vitrine;

namespace {

// Answers every request with 204, from the event loop in which the client waits.
class EncryptedServer : public QTcpServer {
public:
    EncryptedServer(QString certificate, QString key) : m_certificate(std::move(certificate)), m_key(std::move(key))
    {
        listen(QHostAddress::LocalHost);
    }

private:
    void incomingConnection(qintptr descriptor) override
    {
        auto* socket = new QSslSocket(this);
        socket->setSocketDescriptor(descriptor);
        socket->setLocalCertificate(m_certificate);
        socket->setPrivateKey(m_key, QSsl::Ec);
        connect(socket, &QSslSocket::readyRead, socket, [socket] { socket->write("HTTP/1.1 204 Empty\r\n\r\n"); });
        socket->startServerEncryption();
    }

    QString m_certificate;
    QString m_key;
};

} // namespace

class HttpTest : public QObject {
    Q_OBJECT

private slots:
    void trustsTheAuthoritiesThatPythonIsToldOf()
    {
        const QTemporaryDir folder;
        const QString certificate = folder.filePath("campus.pem");
        const QString key = folder.filePath("key");
        const QStringList request = QString("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj "
                                            "/CN=campus -addext subjectAltName=IP:127.0.0.1")
                                        .split(' ');
        test::outputOf("openssl", request + QStringList{"-out", certificate, "-keyout", key});
        QVERIFY(QFile::exists(certificate));
        const EncryptedServer server(certificate, key);
        const QUrl address("https://127.0.0.1:" + QString::number(server.serverPort()));
        const auto outcome = [&] {
            try {
                HttpClient http({});
                http.open(HttpClient::Method::Head, address);
                return QString::number(http.status());
            } catch (const HttpFailure& failure) {
                return failure.remedy;
            }
        };

        const QByteArrayList variables{"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};
        for (const QByteArray& variable : variables)
            qunsetenv(variable);
        QVERIFY(outcome().contains("set SSL_CERT_FILE"));
        for (const QByteArray& variable : variables) {
            qputenv(variable, folder.filePath("gone.pem").toLocal8Bit());
            QVERIFY(outcome().startsWith("Correct " + variable));
            qputenv(variable, (variable.endsWith("DIR") ? folder.path() : certificate).toLocal8Bit());
            QCOMPARE(outcome(), "204");
            qunsetenv(variable);
        }
    }
};

VITRINE_TEST(HttpTest)
#include "HttpTest.moc"
