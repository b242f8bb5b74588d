#pragma once

#include <QObject>

#include <optional>

namespace vitrine {

/// Keeps the screens from blanking while it lives.
class ScreenAwake : public QObject {
    Q_OBJECT
public:
    ScreenAwake();
    ~ScreenAwake() override;

signals:
    /// The system said no, or did not answer. Never sent from the constructor.
    void refused();

private:
    std::optional<quint32> m_request; ///< The number that the system gave it.
};

} // namespace vitrine
