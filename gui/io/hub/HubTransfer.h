#pragma once

#include "gui/io/hub/HubClient.h"

namespace vitrine::hub {

/// Brings one file into its snapshot, checked against its hash. Progress is in bytes of that file.
void transfer(HubClient& client, const ModelCache& cache, const RemoteFile& file, const Progress& progress);

/// How much of the file the cache holds already.
qint64 bytesHeld(const ModelCache& cache, const RemoteFile& file);

} // namespace vitrine::hub
