#pragma once

#include <QEventLoop>
#include <QMap>
#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>
#include <QTimer>
#include <QUrl>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace vitrine::test {

struct HttpRequest {
    QByteArray method;
    QByteArray path;
    /// The names are in lower case.
    QMap<QByteArray, QByteArray> headers;
};

struct HttpReply {
    int status = 200;
    /// Content-Length is added unless it is here.
    QMap<QByteArray, QByteArray> headers;
    QByteArray body;
    /// If not negative, only this much of the body is sent.
    qsizetype cutAfter = -1;
    /// After a cut, the connection stays open and silent instead of closing.
    bool stalls = false;
};

/// An HTTP server on 127.0.0.1. It has its own thread, on which it calls the handler, so a test may block on it.
/// A program that includes this header links Qt6::Network.
class LoopbackServer {
public:
    using Handler = std::function<HttpReply(const HttpRequest&)>;

    explicit LoopbackServer(Handler handler) : m_handler(std::move(handler))
    {
        m_thread->start();
        m_isListening.wait(false);
    }

    ~LoopbackServer()
    {
        m_thread->quit();
        m_thread->wait();
    }

    QUrl url(const QString& path = {}) const { return {"http://127.0.0.1:" + QString::number(m_port) + path}; }

    /// Every request so far, in order.
    std::vector<HttpRequest> requests() const
    {
        const std::lock_guard lock(m_mutex);
        return m_requests;
    }

private:
    void serve()
    {
        QEventLoop loop;
        QTcpServer server;
        QObject::connect(&server, &QTcpServer::newConnection, &server, [&] { accept(server); });
        server.listen(QHostAddress::LocalHost);
        m_port = server.serverPort();
        // From inside the loop, since a quit before it would be lost.
        QTimer::singleShot(0, &server, [this] {
            m_isListening = true;
            m_isListening.notify_one();
        });
        loop.exec();
    }

    void accept(QTcpServer& server)
    {
        while (QTcpSocket* socket = server.nextPendingConnection()) {
            QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
            QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
                if (socket->peek(socket->bytesAvailable()).contains("\r\n\r\n"))
                    answer(*socket, parse(socket->readAll()));
            });
        }
    }

    static HttpRequest parse(const QByteArray& text)
    {
        const QByteArrayList lines = text.trimmed().split('\n');
        const QByteArrayList words = lines.front().split(' ');
        HttpRequest request{words.value(0), words.value(1)};
        for (const QByteArray& line : lines.mid(1)) {
            const qsizetype colon = line.indexOf(':');
            request.headers.insert(line.left(colon).toLower(), line.mid(colon + 1).trimmed());
        }
        return request;
    }

    void answer(QTcpSocket& socket, const HttpRequest& request)
    {
        {
            const std::lock_guard lock(m_mutex);
            m_requests.push_back(request);
        }
        HttpReply reply = m_handler(request);
        if (!reply.headers.contains("Content-Length"))
            reply.headers.insert("Content-Length", QByteArray::number(reply.body.size()));
        QByteArray head = "HTTP/1.1 " + QByteArray::number(reply.status) + " Reply\r\nConnection: close\r\n";
        for (auto header = reply.headers.cbegin(); header != reply.headers.cend(); ++header)
            head += header.key() + ": " + header.value() + "\r\n";
        socket.write(head + "\r\n");
        if (request.method != "HEAD")
            socket.write(reply.cutAfter < 0 ? reply.body : reply.body.left(reply.cutAfter));
        // The pause before a cut lets the client take in what came before it.
        if (!reply.stalls)
            QTimer::singleShot(reply.cutAfter < 0 ? 0 : 20, &socket, &QTcpSocket::disconnectFromHost);
    }

    Handler m_handler;
    std::unique_ptr<QThread> m_thread{QThread::create([this] { serve(); })};
    std::atomic<bool> m_isListening = false;
    quint16 m_port = 0;
    mutable std::mutex m_mutex;
    std::vector<HttpRequest> m_requests;
};

} // namespace vitrine::test
