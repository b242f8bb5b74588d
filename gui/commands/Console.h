#pragma once

#include "core/base/Error.h"
#include "core/base/Progress.h"
#include "core/base/Warning.h"
#include "gui/engine/ForEachPhoto.h"
#include "gui/engine/folder/FolderFeatures.h"

#include <QElapsedTimer>
#include <QJsonObject>

namespace vitrine {

/// A line of results, on standard output.
void printLine(const QString& line = {});
/// With "schema" added, and "warnings": all that were printed or counted.
void printJson(QJsonObject object);
/// Prints the error on standard error.
void printError(const Error& error);
/// On standard error, unless it is empty.
void printNote(const QString& note);

/// On standard error, each once. Those that differ from an earlier one only in their file are counted instead.
void printWarnings(const Warnings& warnings);
/// Says how many were counted.
void printRepeatedWarnings();

/// Progress on standard error, once work has taken a second: one changing line in a terminal, otherwise a new line
/// now and then.
class ProgressLine {
public:
    enum class Unit { Count, Bytes, Share };

    explicit ProgressLine(QString label, Unit unit = Unit::Count);
    ~ProgressLine() { clear(); }

    void setLabel(QString label) { m_label = std::move(label); }
    void show(qint64 done, qint64 total);
    /// Makes way for other output.
    void clear();
    /// Returns a Progress that shows on this line, and stops its work on an Interruption.
    Progress progress();

private:
    QString m_label;
    Unit m_unit;
    QElapsedTimer m_clock;
    qint64 m_nextUpdate = 1000;
    bool m_isShown = false;
};

/// Runs forEachFeatures with a line of progress, and prints its warnings and errors. Returns the exit status.
int runFeatures(const QString& label, Cache& cache, const LoadedModel& model, const RunSpec& spec,
                const QStringList& photos, const std::function<void(int, const FeatureStore::Record&)>& use);

/// Runs forEachPhoto with a line of progress, and prints its warnings and errors. Returns the exit status.
int runBatch(ProgressLine& progress, PhotoBatch batch, const std::function<void(int, const QImage&)>& work);

} // namespace vitrine
