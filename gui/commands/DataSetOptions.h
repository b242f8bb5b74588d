#pragma once

#include "gui/commands/Arguments.h"
#include "gui/engine/teaching/DataSet.h"

namespace vitrine {

/// `options` with --split and --label-column.
QList<QCommandLineOption> withDataSetOptions(QList<QCommandLineOption> options);

/// Reads the data set at `path` as those flags say, and prints which part and which table were used.
DataSet openDataSet(const Arguments& arguments, const QString& path, DataPurpose purpose);

/// The model, its input size, and what its files or the photos' may not say.
SettingList learningSettings();

} // namespace vitrine
