#pragma once

#include "gui/scene/Scene.h"

// Where results may be written, and what they may replace.
namespace vitrine {

struct ExportTask {
    QString photo;
    QString output;
    bool showsBurnedInText = false; ///< The user has agreed to that.
};

/// Every file that the Scene reads, those of its models included. A model that is not on this computer has none.
QStringList inputsOf(const Scene& scene);

/// `pattern` with "{name}" replaced by each photo's stem. Photos that share one get as many of their folders before it
/// as tell them apart, and else their suffix after it. Throws Error::Code::Usage if two outputs would collide or one
/// would overwrite an input, `otherInputs` included.
std::vector<ExportTask> planOutputs(const QStringList& photos, const QString& pattern,
                                    const QStringList& otherInputs = {});

/// Throws Error::Code::Usage if a file is there, other than a figure or raw values as Vitrine wrote them.
void requireReplaceable(const QString& output);

/// Throws Error::Code::Write now, instead of after the work, if a folder is missing or cannot be written to. Unless the
/// user has agreed to `replace` anything, each output must be replaceable too.
void requireWritable(const std::vector<ExportTask>& tasks, bool replaces);

} // namespace vitrine
