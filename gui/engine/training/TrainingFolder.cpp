#include "gui/engine/training/TrainingFolder.h"

#include "core/training/Parameters.h"
#include "gui/engine/models/Catalog.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"

#include <QDir>
#include <QJsonDocument>

namespace vitrine {
namespace {

constexpr QDir::Filters everyEntry = QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden | QDir::System;

/// Through any links, and without a closing slash.
QString realPathOf(const QString& path)
{
    const QFileInfo file(QDir::cleanPath(QFileInfo(literalPath(path)).absoluteFilePath()));
    return file.exists() ? file.canonicalFilePath() : file.filePath();
}

QString workFolderOf(const QString& output)
{
    return realPathOf(output) + ".partial";
}

/// The first entry of a folder that is not one of `ours`, a temporary file of one, or a file manager's note.
QString foreignEntry(const QString& folder, const QStringList& ours)
{
    for (const QString& name : QDir(folder).entryList(everyEntry))
        if (!ours.contains(name) && !ours.contains(name.section('.', 0, 0)) && name != ".DS_Store")
            return name;
    return {};
}

void requireOwnWorkFolder(const QString& folder)
{
    if (QFileInfo(folder).isFile() || !foreignEntry(folder, {"lock", "state", "model", "replaced"}).isEmpty())
        throw makeError(Error::Code::Write, folder, "Training would work in this folder, which holds something else.",
                        "Move it away, or choose another name for the model.");
}

void requireReplaceable(const QString& output)
{
    const QString folder = realPathOf(output);
    if (!QFileInfo::exists(folder) || (QFileInfo(folder).isDir() && QDir(folder).isEmpty(everyEntry)))
        return;
    const QStringList ours{"config.json", "preprocessor_config.json", "model.safetensors", "snapshots",
                           trainingHistoryName};
    if (!readTrainingHistory(folder) || !foreignEntry(folder, ours).isEmpty())
        throw makeError(Error::Code::Usage, output, "This would replace something other than a model trained here.",
                        "Choose a new name for the model's folder.");
}

void makeTrainingFolder(const QString& path)
{
    if (!QDir().mkpath(path))
        throw makeError(Error::Code::Write, path, "The folder cannot be made.",
                        "Check that the disk has room, and that you may write there.");
}

void lockTrainingFolder(QLockFile& lock, const QString& output)
{
    lock.setStaleLockTime(0);
    if (lock.tryLock())
        return;
    if (lock.error() == QLockFile::LockFailedError)
        throw makeError(Error::Code::Write, output, "Another run is training this model.",
                        "Wait for it, or choose another name.");
    throw makeError(Error::Code::Write, output, "Nothing can be written beside this folder.",
                    "Check that the disk has room, and that you may write there.");
}

/// The first line of a state: its key and its history. Nothing if there is no state.
std::optional<QJsonObject> openTrainingState(QFile& file)
{
    if (!file.exists())
        return std::nullopt;
    openToRead(file, Error::Code::Read);
    return QJsonDocument::fromJson(file.readLine()).object();
}

} // namespace

OtherTrainingInterrupted::OtherTrainingInterrupted(const QString& output)
    : Error(Code::Usage, output.toStdString(),
            "A run with other photos or settings was interrupted here, and can be resumed.",
            "Repeat that run, choose another name, or give --restart to discard it.")
{
}

void checkTrainingOutput(const TrainingPlan& plan)
{
    const QString output = realPathOf(plan.output);
    if (const auto base = plan.fromScratch ? std::nullopt : modelSource(plan.base.model).find())
        for (const auto& file : checkpointFiles(toPath(*base), loadOptionsOf(plan.base))) // An adapter's base too.
            if ((realPathOf(QFileInfo(file).path()) + '/').startsWith(output + '/'))
                throw makeError(Error::Code::Usage, plan.output, "This would replace the base model.",
                                "Choose a new name for the model's folder.");
    requireReplaceable(plan.output);
    requireOwnWorkFolder(workFolderOf(output));
    if (const QFileInfo parent(QFileInfo(output).path()); !parent.isDir() || !parent.isWritable())
        throw makeError(Error::Code::Write, plan.output,
                        "The folder " + parent.filePath() + (parent.isDir() ? " is read-only." : " does not exist."),
                        "Choose a folder that you may write to.");
}

void discardInterruptedTraining(const QString& output)
{
    const QString folder = workFolderOf(output);
    if (!QFileInfo::exists(folder))
        return;
    requireOwnWorkFolder(folder);
    QLockFile lock(folder + "/lock");
    lockTrainingFolder(lock, output);
    QDir(folder).removeRecursively();
}

TrainingFolder::TrainingFolder(const QString& output, QString key, ModelFormat format)
    : m_output(realPathOf(output)), m_path(workFolderOf(output)), m_key(std::move(key)), m_format(std::move(format)),
      m_lock(m_path + "/lock")
{
    makeTrainingFolder(m_path);
    lockTrainingFolder(m_lock, output);
    // A run that was killed may have been between the two renames of publish(), or writing a state.
    QDir().rename(m_path + "/replaced", m_output);
    for (const QString& name : QDir(m_path).entryList({"state.*"}, QDir::Files))
        QFile::remove(m_path + '/' + name);

    QFile file(m_path + "/state");
    if (const auto header = openTrainingState(file)) {
        if ((*header)["key"] != m_key)
            throw OtherTrainingInterrupted(output);
        m_interrupted = (*header)["run"].toObject();
    }
}

TrainingFolder::~TrainingFolder()
{
    m_lock.unlock();
    if (!QFileInfo::exists(m_path + "/state"))
        QDir(m_path).removeRecursively();
}

std::optional<TrainingHistory> TrainingFolder::restore(const std::vector<Model*>& state) const
{
    QFile file(m_path + "/state");
    const std::optional<QJsonObject> header = openTrainingState(file);
    if (!header)
        return std::nullopt;
    for (Model* model : state)
        readParameters(*model, [&](std::span<float> values) {
            const auto size = qint64(values.size_bytes());
            if (size > 0 && file.read(reinterpret_cast<char*>(values.data()), size) != size)
                throw makeError(Error::Code::Read, file.fileName(), "The interrupted run's weights are cut short.",
                                "Delete the file to start again.");
        });
    return historyFromJson((*header)["history"].toObject());
}

void TrainingFolder::save(const QJsonObject& run, const TrainingHistory& history,
                          const std::vector<Model*>& state) const
{
    writeFile(m_path + "/state", [&](const ByteSink& sink) {
        const QJsonObject header{{"key", m_key}, {"run", run}, {"history", historyJson(history)}};
        sink(QJsonDocument(header).toJson(QJsonDocument::Compact).append('\n'));
        for (const Model* model : state)
            writeParameters(*model, [&](std::span<const float> values) {
                sink({reinterpret_cast<const char*>(values.data()), qsizetype(values.size_bytes())});
            });
    });
}

void TrainingFolder::saveSnapshot(int step, const Model& model) const
{
    writeModel(snapshotFolder(m_path + "/model", step), model);
}

void TrainingFolder::publish(const TrainingHistory& history, const Model& model, const QString& output) const
{
    const QString target = realPathOf(output);
    const QString whole = m_path + "/model";
    writeModel(whole, model);
    writeFile(whole + '/' + trainingHistoryName, QJsonDocument(historyJson(history)).toJson());
    // An interrupted run may have got further than this one.
    QStringList snapshots;
    for (const TrainingPoint& point : history.points)
        if (point.hasSnapshot)
            snapshots << snapshotFolder(whole, point.step);
    for (const QFileInfo& entry : QDir(whole + "/snapshots").entryInfoList(everyEntry))
        if (!snapshots.contains(entry.filePath()))
            QDir(entry.filePath()).removeRecursively();

    requireReplaceable(target);
    const QString replaced = m_path + "/replaced";
    QDir(replaced).removeRecursively();
    if ((QFileInfo::exists(target) && !QDir().rename(target, replaced)) || !QDir().rename(whole, target)) {
        QDir().rename(replaced, target);
        throw makeError(Error::Code::Write, target, "The model's folder cannot be put in place.",
                        "Close the programs that use it, and repeat the run, which resumes.");
    }
    QFile::remove(m_path + "/state");
}

void TrainingFolder::writeModel(const QString& folder, const Model& model) const
{
    makeTrainingFolder(folder);
    for (const QString& name : QDir(folder).entryList(QDir::Files)) // A killed run leaves temporary files.
        QFile::remove(folder + '/' + name);
    for (const ModelFile& file : modelFiles(model, m_format))
        writeFile(folder + '/' + QString::fromStdString(file.name), [&](const ByteSink& sink) {
            file.write([&](std::string_view bytes) { sink({bytes.data(), qsizetype(bytes.size())}); });
        });
}

} // namespace vitrine
