#pragma once

#include "core/base/Error.h"
#include "gui/engine/lessons/Lesson.h"

#include <functional>

// lesson.json, which lists the slides of a lesson's file, of a draft and of the lesson that Vitrine ships.
namespace vitrine {

inline const QString manifestName = QStringLiteral("lesson.json");

/// Throws Error::Code::Limit for a lesson that could not be opened again.
QByteArray toManifest(const Lesson& lesson);

/// `entry` gives the bytes of a name under "files/", and is asked once for each. Errors name `source`.
Lesson lessonFromManifest(const QByteArray& manifest, const std::function<QByteArray(const QString&)>& entry,
                          const QString& source);

Error damagedLesson(const QString& source, const QString& reason);
/// Throws Error::Code::Limit if there are over `limit` of `things`.
void checkLessonLimit(qint64 count, qint64 limit, const QString& things, const QString& source = {});

} // namespace vitrine
