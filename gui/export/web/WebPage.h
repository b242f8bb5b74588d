#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/lessons/Lesson.h"
#include "gui/export/web/Attachments.h"

#include <QJsonArray>

namespace vitrine {

inline constexpr qint64 maximumPageBytes = 100'000'000;
/// A live slide has at most this many tokens. A browser's work and memory grow with their square.
inline constexpr int maximumPageTokens = 1400;

/// One HTML file that holds its slides, their data and the viewer in gui/browser.
class WebPage {
public:
    explicit WebPage(const QString& title);

    /// Takes a waiting CacheAccess. Throws Error::Code::Limit past the limits above: for a live slide, before the
    /// model is run.
    void addSlide(const Scene& scene, const QString& notes, CacheAccess& access, HiddenPart hidden = HiddenPart::None);
    QByteArray html() const;

private:
    void requireRoomFor(const RunSpec& spec, CacheAccess& access) const;
    qint64 bytes() const;

    QString m_title;
    Attachments m_attachments;
    QJsonArray m_fonts;
    QJsonArray m_slides;
    qint64 m_slideBytes = 0; ///< m_slides takes this many bytes as text.
    QJsonArray m_runs;
    QStringList m_runKeys; ///< One for each of m_runs.
    bool m_startsDark = false;
};

} // namespace vitrine
