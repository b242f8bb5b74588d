#pragma once

#include <QFileInfo>
#include <QOperatingSystemVersion>
#include <QStringList>

// The ways in which systems differ about the names of files.
namespace vitrine {

constexpr bool isWindows = QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows;

/// Windows shows names that start with a dot, such as those that macOS leaves in a zip. They count as hidden there too.
inline bool isHiddenFile(const QFileInfo& file)
{
    return file.fileName().startsWith('.') || file.isHidden();
}

/// The nearest name that Windows allows. A forbidden sign becomes its full-width form, so different names stay
/// different, and the name of a device, such as CON, gets an underscore.
QString windowsName(QString name);

/// A relative path from a lesson or a zip, with each part as this system can store it.
QString storablePath(const QString& path);

/// Returns one text for every way of naming a file, whether or not it exists.
QString fileIdentity(const QString& path);

/// The sorted paths that * and ? stand for in `pattern`, or the pattern itself if there are none.
QStringList expandWildcards(const QString& pattern);

} // namespace vitrine
