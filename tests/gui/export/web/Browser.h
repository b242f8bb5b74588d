#pragma once

#include <QImage>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>

namespace vitrine::test {

/// A headless Chromium with no network, driven over its DevTools pipe. What goes wrong throws std::runtime_error.
class Browser {
public:
    /// Empty where there is none. A snap does not count: it cannot read temporary files.
    static QString program();

    explicit Browser(const QStringList& flags = {});
    ~Browser();

    /// A phone is used by touch.
    void setScreen(QSize size, bool isPhone, bool isDark = false);
    /// Returns once the page is no longer busy, as all that follow do.
    void open(const QString& file, const QString& address = {});
    void goTo(const QString& address);
    /// At `where`, in shares of the element that the CSS selector names.
    void tap(const QString& selector, QPointF where = {0.5, 0.5});
    /// Moves the mouse from one place to the other; or a finger, which stays down until lift().
    void slide(const QString& selector, QPointF from, QPointF to);
    void lift();
    void press(const QString& key);

    /// Awaits a promise.
    QJsonValue evaluate(const QString& script);
    QString text(const QString& selector);
    QImage screenshot(const QString& selector);
    /// Console messages, exceptions, and requests for anything but the page and its own images.
    const QStringList& problems() const { return m_problems; }

private:
    QJsonObject call(const QString& method, const QJsonObject& parameters = {});
    void note(const QJsonObject& event);
    void settle();
    QRectF rectOf(const QString& selector);
    void point(const QString& action, const QRectF& rect, QPointF where);

    QTemporaryDir m_profile;
    QProcess m_process;
    QByteArray m_unread;
    QString m_session;
    QString m_file;
    QStringList m_problems;
    int m_calls = 0;
    int m_loads = 0;
    bool m_isPhone = false;
};

} // namespace vitrine::test
