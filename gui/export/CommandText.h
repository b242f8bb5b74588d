#pragma once

#include "gui/io/FileNames.h"
#include "gui/scene/Setting.h"

namespace vitrine {

class View;

/// Whether the setting changes what this view draws in this Scene.
bool matters(const Setting& each, const Scene& scene, const View& view);

/// The Scene with its view named, unless it is a grid, and every setting that does not matter at its default.
Scene essential(Scene scene, const View& view);

/// The arguments of the `vitrine` command that exports an essential Scene.
QStringList exportArguments(const Scene& scene, const QString& output);

enum class Shell { Posix, PowerShell };
constexpr Shell usualShell = isWindows ? Shell::PowerShell : Shell::Posix;

/// Returns the export command as one line, quoted for this system's shell.
QString commandLine(const Scene& scene, const QString& output);
/// Returns a command line with any arguments, quoted for the shell.
QString commandLine(QStringList words, Shell shell = usualShell);

} // namespace vitrine
