#pragma once

#include <QString>

#include <optional>
#include <vector>

namespace vitrine {

struct CatalogEntry {
    QString name;
    QString title;
    QString repo;
    int megabytes = 0;
    QString licence;
    QString teaches;
};

const std::vector<CatalogEntry>& catalog();

/// What a model's name stands for: an existing folder or weight file, else a catalog entry, else a hub id.
struct ModelSource {
    QString title;
    QString localPath; ///< Empty for a hub model.
    QString repo;      ///< Empty for a local one.
    int megabytes = 0; ///< 0 where unknown.

    /// Where its files are now; nothing if it has yet to be downloaded.
    std::optional<QString> find() const;
    /// The same, or Error::Code::ModelMissing whose subject is `name`.
    QString require(const QString& name) const;
};

/// Throws Error::Code::Model if the name is none of the three.
ModelSource modelSource(const QString& name);

/// Never throws.
QString modelTitle(const QString& name);

} // namespace vitrine
