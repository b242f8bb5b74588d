#include "gui/scene/Catalog.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QResource>

namespace vitrine {

const std::vector<CatalogEntry>& catalog()
{
    static const std::vector<CatalogEntry> entries = [] {
        std::vector<CatalogEntry> result;
        for (const QJsonValue entry :
             QJsonDocument::fromJson(QResource(":/catalog.json").uncompressedData())["models"].toArray())
            result.push_back({entry["name"].toString(), entry["title"].toString(), entry["repo"].toString(),
                              entry["megabytes"].toInt(), entry["licence"].toString(), entry["teaches"].toString(),
                              entry["purpose"].toString()});
        return result;
    }();
    return entries;
}

bool isInCatalog(const QString& name)
{
    return std::ranges::any_of(catalog(),
                               [&](const CatalogEntry& entry) { return name == entry.name || name == entry.repo; });
}

} // namespace vitrine
