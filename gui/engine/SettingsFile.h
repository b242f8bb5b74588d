#pragma once

namespace vitrine {

/// Makes QSettings keep its values in a JSON file, which starts as a copy of any version 1 settings. QSettings' own
/// writer replaces a good file with a cut-off one when the disk is full.
void useSettingsFile();

} // namespace vitrine
