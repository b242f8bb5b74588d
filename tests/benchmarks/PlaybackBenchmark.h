#pragma once

namespace vitrine {

class MainWindow;

/// Plays the window's video, again and again, until that many maps have been shown, and prints how that went.
void reportPlayback(MainWindow& window, int maps);

} // namespace vitrine
