#pragma once

#include "gui/engine/lessons/Lesson.h"

// A lesson as one file: a zip, which docs/reference/formats.md specifies.
namespace vitrine {

inline const QString lessonSuffix = QStringLiteral(".vitrine-lesson");
/// Stands for "How a ViT sees" wherever a lesson's path can.
inline const QString sampleLesson = QStringLiteral("sample:how-a-vit-sees");

/// A path such as that for each folder in resources/lessons, the first lesson first.
const QStringList& shippedLessons();

/// By its extension or, if it was renamed, its first bytes.
bool isLesson(const QString& path);
/// Returns the lesson's name for people, without folder or extension.
QString lessonTitle(const QString& path);

/// Touches no file. Throws Error::Code::Read or Error::Code::Limit, naming `source`.
Lesson parseLesson(const QByteArray& bytes, const QString& source);
/// The same lesson always gives the same bytes.
/// As withoutPrivateData() leaves it.
QByteArray encodeLesson(const Lesson& whole);

Lesson readLesson(const QString& path);

} // namespace vitrine
