#pragma once

#include <QStringList>

// Pasted photos and a lesson's files are given a path, so that they can be read, reopened and named in a command.
namespace vitrine {

/// Returns the folder in which the window keeps pasted photos and the files of slides.
QString keptFolder();

/// The start of their SHA-256, in hexadecimal.
QString digestOf(const QByteArray& bytes);

/// `name` is "DIGEST/NAME", so a file that is there already is left alone. Returns its path.
QString keepFile(const QString& folder, const QString& name, const QByteArray& bytes);

/// Removes what has not been used for 30 days, and past `budget` what has not been used for a day, the oldest first.
void pruneKeptFiles(const QString& folder, const QStringList& spared, qint64 budget = 500'000'000);

} // namespace vitrine
