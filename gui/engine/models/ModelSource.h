#pragma once

#include "core/base/Progress.h"
#include "core/base/Warning.h"
#include "gui/scene/Catalog.h"

#include <QString>

#include <filesystem>
#include <optional>
#include <vector>

namespace vitrine {

/// What a model's name stands for: an existing folder or weight file, else a catalog entry, else a model on the hub.
struct ModelSource {
    QString title;
    QString localPath; ///< Empty for a hub model.
    QString repo;      ///< Empty for a local one.
    int megabytes = 0; ///< 0 where unknown.
    Warnings warnings;

    /// Where its files are now; nothing if it has yet to be downloaded.
    std::optional<QString> find() const;
    /// Returns where its files are, or throws Error::Code::ModelMissing whose subject is `name`.
    QString require(const QString& name) const;
};

/// Throws Error::Code::Model if the name is none of the three.
ModelSource modelSource(const QString& name);

/// What has to be downloaded first: the model itself, or the base model of an adapter. Throws as modelSource does.
std::optional<QString> missingDownload(const QString& name);
/// Downloads all that is missing. Progress is in bytes.
void downloadMissing(const QString& name, const Progress& progress, Warnings& warnings);
/// The folder of an adapter's base model, or Error::Code::ModelMissing.
std::filesystem::path findBaseModel(const std::string& repo, const std::string& revision);

/// Returns a model's title, and never throws.
QString modelTitle(const QString& name);

} // namespace vitrine
