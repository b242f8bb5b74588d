#include "gui/export/Outputs.h"

#include "core/checkpoint/Checkpoint.h"
#include "gui/engine/Photo.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/training/TrainingHistory.h"
#include "gui/export/RawFiles.h"
#include "gui/export/StoredScene.h"
#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QSet>

namespace vitrine {
namespace {

QStringList filesOfModel(const QString& path)
{
    QStringList files{path};
    for (const auto& file : checkpointFiles(toPath(path), loadOptionsOf({})))
        files << QString::fromStdU16String(file.u16string());
    // A tokenizer's files and a history lie beside those.
    for (const QFileInfo& file : QDir(path).entryInfoList({"*.json", "*.txt", "*.model"}, QDir::Files))
        files << file.filePath();
    return files;
}

/// What stands for each photo in the name of its output.
QStringList distinctStems(const QStringList& photos)
{
    QStringList stems;
    QHash<QString, QList<qsizetype>> sharers;
    for (const QString& photo : photos) {
        sharers[photoStem(photo).toCaseFolded()] << stems.size();
        stems << photoStem(photo);
    }
    for (const QList<qsizetype>& group : std::as_const(sharers)) {
        if (group.size() == 1)
            continue;
        const auto folderOf = [&](qsizetype i) {
            return QFileInfo(literalPath(photoFile(photos[i]))).absolutePath().remove(':') + '/';
        };
        QString common = folderOf(group[0]);
        QHash<QString, int> counts;
        for (const qsizetype i : group) {
            while (!folderOf(i).startsWith(common))
                common.truncate(common.chopped(1).lastIndexOf('/') + 1);
            ++counts[folderOf(i)];
        }
        for (const qsizetype i : group)
            stems[i] = folderOf(i).sliced(common.size()).replace('/', '_') + stems[i] +
                       (counts[folderOf(i)] > 1 ? '_' + QFileInfo(photos[i]).suffix() : QString());
    }
    return stems;
}

} // namespace

QStringList inputsOf(const Scene& scene)
{
    QStringList inputs = scene.fileNames();
    Scene copy = scene;
    for (const QString* name : copy.models()) {
        try {
            if (const auto path = modelSource(*name).find()) {
                inputs += filesOfModel(*path);
                for (const Snapshot& snapshot : snapshotsOf(*path))
                    inputs += filesOfModel(snapshot.model);
            }
        } catch (const Error&) { // Loading the model reports it.
        }
    }
    return inputs;
}

std::vector<ExportTask> planOutputs(const QStringList& photos, const QString& pattern, const QStringList& otherInputs)
{
    if (photos.size() > 1 && !pattern.contains("{name}"))
        throw makeError(Error::Code::Usage, pattern, "Several photos need several files.",
                        "Put {name} in the output's name.");
    QSet<QString> inputs;
    for (const QString& input : photos + otherInputs)
        inputs << fileIdentity(input);

    std::vector<ExportTask> tasks;
    QHash<QString, QString> writers;
    const QStringList stems = distinctStems(photos);
    for (const QString& photo : photos) {
        const QString output = QString(pattern).replace("{name}", stems[std::ssize(tasks)]);
        const QString file = fileIdentity(output);
        if (inputs.contains(file))
            throw makeError(Error::Code::Usage, output, "This would overwrite one of the inputs.",
                            "Choose another name or folder.");
        if (writers.contains(file))
            throw makeError(Error::Code::Usage, output,
                            QString("Both %1 and %2 would be written here.").arg(writers[file], photo),
                            "Rename one of them, or export them separately.");
        writers[file] = photo;
        tasks.push_back({photo, output});
    }
    return tasks;
}

void requireReplaceable(const QString& output)
{
    const QFileInfo file(literalPath(output));
    if (file.isFile() && file.size() > 0 && !isSealed(output) && !holdsRawValues(output) && !isUnsealedFigure(output))
        throw makeError(Error::Code::Usage, output,
                        "This would replace a file that Vitrine did not write, or that has been changed since.",
                        "Choose another name, or give --replace.");
}

void requireWritable(const std::vector<ExportTask>& tasks, bool replaces)
{
    for (const ExportTask& task : replaces ? std::vector<ExportTask>() : tasks)
        requireReplaceable(task.output);
    // Among several files, one that is read-only fails alone.
    QSet<QString> folders;
    for (const ExportTask& task : tasks) {
        const QFileInfo file(literalPath(task.output));
        if (folders.contains(file.path()) || (tasks.size() > 1 && file.exists()))
            continue;
        folders << file.path();
        try {
            writeFile(task.output, [](const ByteSink&) { throw Cancelled(); });
        } catch (const Cancelled&) { // The file could have been written, and is as it was.
        }
    }
}

} // namespace vitrine
