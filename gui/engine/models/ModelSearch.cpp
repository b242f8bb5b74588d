#include "gui/engine/models/ModelSearch.h"

#include "gui/engine/models/LoadedModel.h"

#include <QFileInfo>

namespace vitrine {

QString findByWeights(const RunSpec& run, const QString& name, const QString& fingerprint, QStringList paths,
                      CacheAccess& access)
{
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    std::stable_partition(paths.begin(), paths.end(),
                          [&](const QString& path) { return name.contains(QFileInfo(path).fileName()); });
    for (const QString& path : paths) {
        RunSpec candidate = run;
        candidate.model = path;
        try {
            if (wholeFingerprintOf(access, candidate) == fingerprint)
                return path;
        } catch (const Error&) { // What cannot be read is not that model.
        }
    }
    return {};
}

} // namespace vitrine
