#pragma once

#include <QString>

// Where Vitrine keeps its own files: in the system's usual places or, on any system, where the XDG variables say.
namespace vitrine {

/// For what the user made, such as drafts and trained models.
QString dataFolder();
/// For what can be made again.
QString cacheFolder();

} // namespace vitrine
