#pragma once

#include "gui/engine/teaching/ClassFolder.h"

#include <memory>

class QTemporaryDir;

// The one reader of labelled photos, for teaching, training and evaluating. docs/classes.md lists the layouts.
namespace vitrine {

enum class SplitKind { None, Training, Validation, Test };

/// What a folder, a table or a cell such as "train", "valid" or "seg_test" stands for.
SplitKind splitKindOf(const QString& name);

struct Split {
    QString name; ///< Empty in a data set of one part.
    std::vector<PhotoClass> classes;
};

struct DataSetOptions {
    QString split;       ///< A part's name, or empty for the one that suits the purpose.
    QString labelColumn; ///< The heading of a table's labels, or "folders" to pass the tables over.
};

struct DataSet {
    Split chosen;
    Split validation;          ///< For learning, where the data set has such a part and another was chosen.
    std::vector<Split> others; ///< For inspecting.
    QStringList tables;        ///< The paths of those that gave labels.
    qsizetype skipped = 0;     ///< Hidden files, non-photos, and photos that have no class.
    qsizetype missing = 0;     ///< Rows of the table whose photos are not there.
    std::shared_ptr<const QTemporaryDir> unpacked; ///< A zip's photos lie here for as long as it lives.

    /// Sentences for people on what was read and what was not. They may be none.
    QString note() const;
};

/// Inspecting chooses a part as testing does, and lists the others too.
enum class DataPurpose { Learning, Testing, Inspecting };

/// From a folder, a zip or the built-in pictures. Throws Error::Code::Read, or asks which column holds the labels.
DataSet readDataSet(const QString& path, DataPurpose purpose, const DataSetOptions& options = {},
                    const Progress& progress = {});

/// A quick guess, which looks at names only.
bool looksLikeDataSet(const QString& path);

} // namespace vitrine
