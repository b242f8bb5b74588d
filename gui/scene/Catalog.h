#pragma once

#include <QString>

#include <vector>

namespace vitrine {

struct CatalogEntry {
    QString name;
    QString title;
    QString repo;
    int megabytes = 0;
    QString licence;
    QString teaches;
    QString purpose; ///< The heading under which it is listed. Models of one purpose follow each other.
};

const std::vector<CatalogEntry>& catalog();
/// By its short name or its hub id.
bool isInCatalog(const QString& name);

} // namespace vitrine
