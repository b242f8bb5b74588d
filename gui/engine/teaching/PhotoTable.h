#pragma once

#include "gui/engine/teaching/DataSet.h"

#include <optional>

// Tables that give each photo its label, as those of Kaggle and Roboflow do.
namespace vitrine {

/// The folder's own .csv and .tsv files, without a competition's sample of answers.
QFileInfoList tablesIn(const QString& folder);

struct PhotoTables {
    QStringList paths;
    std::vector<Split> splits;
    qsizetype unlabelled = 0; ///< Photos that no row names.
    qsizetype missing = 0;    ///< Rows that name no photo.
};

/// Nothing if no table labels the photos in and below the folder, or if the tables only repeat its subfolders' names.
std::optional<PhotoTables> readPhotoTables(const QString& folder, const QString& labelColumn, const Progress& progress);

} // namespace vitrine
