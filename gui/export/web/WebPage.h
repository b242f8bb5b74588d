#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/lessons/Lesson.h"
#include "gui/export/web/Attachments.h"
#include "gui/export/web/PageModels.h"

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
    /// model is run. Of `inLesson`, the notes, what is hidden and the question count. Only in a lesson does the
    /// pageModel stand in for a model that is too large for Sheet::ownPhotos.
    void addSlide(const Scene& scene, CacheAccess& access, const std::optional<Slide>& inLesson = {});
    QByteArray html() const;

private:
    void requireRoomFor(const RunSpec& spec, CacheAccess& access) const;
    QJsonObject storeOwn(const Scene& scene, bool isInLesson, CacheAccess& access);
    qint64 bytes() const;

    QString m_title;
    Attachments m_attachments;
    PageModels m_models;
    QJsonArray m_fonts;
    QJsonArray m_slides;
    qint64 m_slideBytes = 0; ///< m_slides takes this many bytes as text.
    QJsonArray m_runs;
    QStringList m_runKeys; ///< One for each of m_runs.
    QString m_questions;   ///< Each slide's question and model, which a reader's saved work depends on.
    bool m_startsDark = false;
};

} // namespace vitrine
