#include "gui/engine/training/TrainingFolder.h"

#include "core/training/Parameters.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/training/OwnFolders.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QJsonArray>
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

bool isVacant(const QString& folder)
{
    return !QFileInfo::exists(folder) || (QFileInfo(folder).isDir() && QDir(folder).isEmpty(everyEntry));
}

void requireOwnWorkFolder(const QString& folder)
{
    QFile state(folder + "/state"); // Its first line names the format too.
    const bool isMarked = QFileInfo::exists(folder + '/' + workFolderMark) ||
                          (state.open(QIODevice::ReadOnly) && state.readLine(1 << 24).contains(workFolderMark));
    if (!isVacant(folder) && (!isMarked || !foreignEntries(folder, OwnFolder::Work).isEmpty()))
        throw makeError(Error::Code::Write, folder, "Training would work in this folder, which holds something else.",
                        "Move it away, or choose another name for the model.");
}

QStringList labelsOfTrained(const QString& folder)
{
    const QJsonDocument config = QJsonDocument::fromJson(readFile(folder + "/config.json", 16'000'000));
    return config["label_names"].toVariant().toStringList() +
           QVariant(config["id2label"].toObject().toVariantMap().values()).toStringList();
}

void requireReplaceableModel(const TrainingPlan& plan, const QString& output)
{
    const QString folder = realPathOf(output);
    const auto refuse = [&](const QString& cause) {
        throw makeError(Error::Code::Usage, output, cause,
                        QFileInfo(folder).isDir() ? "Choose a new name for the model's folder, or give --replace."
                                                  : "Choose a new name for the model's folder.");
    };
    if (isVacant(folder) || (plan.replaces && QFileInfo(folder).isDir()))
        return;
    if (!readTrainingHistory(folder))
        refuse("This would replace something other than a model trained here.");
    if (const QStringList others = foreignEntries(folder, OwnFolder::Model); !others.isEmpty())
        refuse("The folder holds something other than its model: " + others[0] + '.');
    if (const QStringList labels = labelsOfTrained(folder); !hasClassNames(plan.classes, labels))
        refuse("This would replace a model of other classes, such as “" + labels.value(0) + "”.");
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
    const QString output = fileIdentity(realPathOf(plan.output));
    if (const auto base = plan.fromScratch ? std::nullopt : modelSource(plan.base.model).find())
        for (const auto& file : checkpointFiles(toPath(*base), loadOptionsOf(plan.base))) // An adapter's base too.
            if ((fileIdentity(QFileInfo(file).path()) + '/').startsWith(output + '/'))
                throw makeError(Error::Code::Usage, plan.output, "This would replace the base model.",
                                "Choose a new name for the model's folder.");
    for (const PhotoClass& each : plan.classes)
        if (!each.photos.isEmpty() && fileIdentity(each.photos[0]).startsWith(output + '/'))
            throw makeError(Error::Code::Usage, plan.output,
                            "This folder holds the photos, and is something other than a model.",
                            "Choose a new name for the model's folder.");
    requireReplaceableModel(plan, plan.output);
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
    lock.unlock();
    removeOwnEntries(folder, OwnFolder::Work);
}

TrainingFolder::TrainingFolder(const QString& output, QString key, ModelFormat format)
    : m_output(realPathOf(output)), m_path(workFolderOf(output)), m_key(std::move(key)), m_format(std::move(format)),
      m_lock(m_path + "/lock")
{
    makeTrainingFolder(m_path);
    if (QFile mark(m_path + '/' + workFolderMark); !mark.open(QIODevice::WriteOnly))
        throw writeError(mark);
    lockTrainingFolder(m_lock, output);
    // A run that was killed may have been between the two renames of publish(), or writing a state.
    QDir().rename(m_path + "/replaced", m_output);
    for (const QString& name : QDir(m_path).entryList({"state.??????"}, QDir::Files))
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
        removeOwnEntries(m_path, OwnFolder::Work);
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

void TrainingFolder::publish(const TrainingPlan& plan, const TrainingHistory& history, const Model& model,
                             const QString& output) const
{
    const QString target = realPathOf(output);
    const QString whole = m_path + "/model";
    requireOwnWorkFolder(m_path);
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

    requireReplaceableModel(plan, target);
    const QString replaced = m_path + "/replaced";
    removeOwnEntries(replaced, OwnFolder::Model);
    if ((QFileInfo::exists(target) && !QDir().rename(target, replaced)) || !QDir().rename(whole, target)) {
        QDir().rename(replaced, target);
        throw makeError(Error::Code::Write, target, "The model's folder cannot be put in place.",
                        "Close the programs that use it, and repeat the run, which resumes.");
    }
    for (const QString& entry : foreignEntries(replaced, OwnFolder::Model)) {
        QFileInfo(target + '/' + entry).dir().mkpath(".");
        QDir().rename(replaced + '/' + entry, target + '/' + entry);
    }
    QFile::remove(m_path + "/state");
}

void TrainingFolder::writeModel(const QString& folder, const Model& model) const
{
    makeTrainingFolder(folder);
    // A killed run leaves temporary files.
    for (const QString& name : QDir(folder).entryList({"*.json.??????", "*.safetensors.??????"}, QDir::Files))
        QFile::remove(folder + '/' + name);
    for (const ModelFile& file : modelFiles(model, m_format))
        writeFile(folder + '/' + QString::fromStdString(file.name), [&](const ByteSink& sink) {
            file.write([&](std::string_view bytes) { sink({bytes.data(), qsizetype(bytes.size())}); });
        });
}

} // namespace vitrine
