#pragma once

// macOS asks the user before a program first uses a camera. OpenCV does not wait for the answer off the main thread.
namespace vitrine::videoio {

bool mayUseCamera();
/// Asks, if the user has never answered, and waits for up to half a minute.
bool askForCamera();

} // namespace vitrine::videoio
