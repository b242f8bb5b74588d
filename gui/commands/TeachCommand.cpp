#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/DataSetOptions.h"
#include "gui/draw/Type.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QJsonArray>

namespace vitrine {
namespace {

QJsonArray confusionJson(const Eigen::MatrixXi& confusion)
{
    QJsonArray rows;
    for (const auto& counts : confusion.rowwise()) {
        QJsonArray row;
        for (const int count : counts)
            row << count;
        rows << row;
    }
    return rows;
}

void printTeaching(const TeachingResult& result)
{
    const QStringList& labels = result.classes.labels;
    const auto accuracy = result.accuracy();
    printLine(QString("Taught %1 classes from %2 photos.").arg(labels.size()).arg(result.photos.size()));
    if (!accuracy) {
        printLine("Cross-validation needs a class with two photos or more.");
        return;
    }
    printLine(QString("Cross-validated accuracy: %1 (%2 of %3)\n")
                  .arg(QString::number(100 * *accuracy, 'f', 1) + '%')
                  .arg(result.right())
                  .arg(result.tested()));

    // A wider matrix would wrap in a terminal.
    const int columns = labels.size() <= 20 ? int(labels.size()) : 0;
    const int width = int(QString::number(std::max(columns, result.confusion.maxCoeff())).size()) + 2;
    QString heading;
    for (int guess = 0; guess < columns; ++guess)
        heading += QString::number(guess).rightJustified(width);
    if (columns > 0)
        printLine(heading + "   taken for (index)");
    for (int truth = 0; truth < labels.size(); ++truth) {
        QString line;
        for (int guess = 0; guess < columns; ++guess)
            line += QString::number(result.confusion(truth, guess)).rightJustified(width);
        const int tested = result.confusion.row(truth).sum();
        printLine(line + QString("%1  ").arg(truth, 4) + printable(labels[truth]) +
                  (tested > 0 ? QString(": %1 of %2").arg(result.confusion(truth, truth)).arg(tested)
                              : ": one photo, not tested"));
    }
    printLine();
}

/// Only the same classes are taught again without a word.
void requireSameClasses(const QString& output, const std::vector<PhotoClass>& classes)
{
    if (QFileInfo(literalPath(output)).size() == 0)
        return;
    QStringList labels;
    try {
        labels = readClasses(output).labels;
    } catch (const Error&) {
        throw makeError(Error::Code::Usage, output,
                        "This would overwrite a file that holds something other than classes.",
                        "Choose another name, or give --replace.");
    }
    if (!hasClassNames(classes, labels))
        throw makeError(Error::Code::Usage, output, "This would replace other classes: " + listText(labels) + '.',
                        "Choose another name, or give --replace.");
}

int teach(const Arguments& arguments)
{
    const Scene scene = arguments.scene();
    const int hiddenUnits = arguments.count("hidden", 0, maxHiddenUnits);
    const QString path = arguments.folder();
    const QString pattern = arguments.output();

    const DataSet data = openDataSet(arguments, path, DataPurpose::Learning);
    const std::vector<PhotoClass>& classes = data.chosen.classes;
    checkTeachable(classes);
    requireKnownClasses(data.validation.classes, classes);
    QStringList inputs = inputsOf(scene) + data.tables;
    for (const Split* split : {&data.chosen, &data.validation})
        for (const PhotoClass& each : split->classes)
            inputs += each.photos;
    const QString output = planOutputs({path}, pattern, inputs)[0].output;
    requireWritable({{path, output}}, true);
    if (!arguments.has("replace"))
        requireSameClasses(output, classes);
    ensureModel(scene.run.model);

    Cache cache;
    ProgressLine reading("Reading photos");
    CacheAccess access(cache, reading.progress());
    int failed = 0;
    const auto photoFailed = [&](const Error& error) {
        reading.clear();
        printError(error);
        ++failed;
    };
    SeenClasses seen = seeClasses(access, scene.run, classes, photoFailed);
    const QHash<QByteArray, int> learnt = seen.byDigest;
    reading.clear();
    printWarnings(access.warnings());

    QElapsedTimer clock;
    clock.start();
    ProgressLine fitting("Fitting", ProgressLine::Unit::Share);
    const TeachingResult result = learnClasses(std::move(seen), hiddenUnits, fitting.progress());
    const qint64 milliseconds = clock.elapsed();
    fitting.clear();
    const Validation validation =
        validateClasses(access, scene.run, result.classes, learnt, data.validation.classes, photoFailed);
    reading.clear();
    if (validation.copies > 0)
        printNote(countText(validation.copies, "photo", "photos") +
                  " to validate on had been learnt from, and did not count.");
    writeFile(output, classesBytes(result.classes));

    if (const auto accuracy = result.accuracy(); arguments.has("json")) {
        printJson({{"model", scene.run.model},
                   {"output", output},
                   {"labels", QJsonArray::fromStringList(result.classes.labels)},
                   {"hidden", hiddenUnits},
                   {"images", result.photos.size()},
                   {"failed", failed},
                   {"skipped", data.skipped},
                   {"split", data.chosen.name.isEmpty() ? QJsonValue() : data.chosen.name},
                   {"validation_accuracy",
                    validation.tested > 0 ? QJsonValue(double(validation.right) / validation.tested) : QJsonValue()},
                   {"cross_validated_accuracy", accuracy ? QJsonValue(*accuracy) : QJsonValue()},
                   {"confusion", confusionJson(result.confusion)},
                   {"fit_ms", milliseconds}});
    } else {
        printTeaching(result);
        if (validation.tested > 0)
            printLine(QString("Accuracy on “%1”: %2% (%3 of %4)")
                          .arg(printable(data.validation.name),
                               QString::number(100.0 * validation.right / validation.tested, 'f', 1),
                               QString::number(validation.right), QString::number(validation.tested)));
        printLine(output);
    }
    return failed > 0 ? 1 : 0;
}

} // namespace

const Command& teachCommand()
{
    static const Command command{
        "teach",
        "FOLDER -o CLASSES",
        "Fit a new head to a folder or zip of labelled photos.",
        learningSettings(),
        withDataSetOptions({outputOption("The file to write, such as pets.vitrine-classes."),
                            {"hidden", "An MLP head with N tanh units (default: a linear head).", "N"},
                            replaceOption("other classes, or another kind of file"),
                            jsonOption()}),
        teach};
    return command;
}

} // namespace vitrine
