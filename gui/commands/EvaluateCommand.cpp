#include "core/base/Memory.h"
#include "core/learning/CrossValidation.h"
#include "core/model/Model.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/LabelledPhotos.h"
#include "gui/export/Outputs.h"
#include "gui/export/RawFiles.h"
#include "gui/io/SafeFile.h"

namespace vitrine {
namespace {

/// A row for each photo, which gets its doubt once all are in.
class AnswerTable {
public:
    explicit AnswerTable(const LabelledPhotos& set) : m_set(set)
    {
        const int width = set.model->model->readout.featureCount(set.model->shape.width);
        requireMemory(2 * sizeof(float) * set.photos.size() * width, "Doubting these labels", "Use fewer photos.");
        m_examples = {Matrix(set.photos.size(), width), {}, int(set.subfolders.names.size())};
    }

    void add(int photo, const FeatureStore::Record& seen, const Evaluation::Answer& answer)
    {
        const int row = int(m_rows.size());
        const int subfolder = m_set.subfolderOf[photo];
        m_examples.features.row(row) = seen.features;
        m_examples.labels.push_back(subfolder);
        m_examples.originals.push_back(m_firsts[seen.digest] = m_firsts.value(seen.digest, row));
        m_rows.push_back({{m_set.photos[photo], m_set.subfolders.names[subfolder], answer.predicted},
                          {answer.score, answer.labelScore}});
    }

    void write(const QString& path)
    {
        m_examples.features.conservativeResize(std::ssize(m_rows), Eigen::NoChange);
        ProgressLine progress("Doubting the labels", ProgressLine::Unit::Share);
        const std::vector<HeldOut> judged = judgeHeldOut(m_examples, {}, progress.progress());
        for (std::size_t i = 0; i < m_rows.size(); ++i)
            m_rows[i].numbers.push_back(judged[i].doubt);
        writeFile(path, toCsv({"image", "label", "predicted", "score", "label_score", "doubt"}, m_rows));
    }

private:
    const LabelledPhotos& m_set;
    Examples m_examples;
    QHash<QByteArray, int> m_firsts; ///< The first row of each picture, by its digest.
    std::vector<TableRow> m_rows;
};

void checkAnswerTable(const Arguments& arguments, const LabelledPhotos& set)
{
    if (!arguments.output().endsWith(".csv", Qt::CaseInsensitive))
        arguments.refuse("The table of photos is a .csv.");
    checkFolderSize(set.photos.size());
    requireWritable(planOutputs({arguments.folder()}, arguments.output(), inputsOf({set.spec}) + set.data.tables),
                    arguments.has("replace"));
}

int evaluate(const Arguments& arguments)
{
    Cache cache;
    CacheAccess access(cache);
    const LabelledPhotos set = openLabelledPhotos(arguments, access, [&](const LabelledPhotos& listed) {
        if (arguments.has("o"))
            checkAnswerTable(arguments, listed);
    });
    const LoadedModel& model = *set.model;
    const auto evaluation = makeEvaluation(model.shape.scoring, set.subfolders, *set.labels, *set.ownLabels);
    const auto table = arguments.has("o") ? std::make_unique<AnswerTable>(set) : nullptr;

    int done = 0;
    const int status =
        runFeatures("Evaluating", cache, model, set.spec, set.photos, [&](int i, const FeatureStore::Record& seen) {
            const Vector logits = model.model->readout.classify(seen.features);
            const Evaluation::Answer answer = evaluation->add(set.subfolderOf[i], {logits.begin(), logits.end()});
            if (table)
                table->add(i, seen, answer);
            ++done;
        });
    if (table && done > 0)
        table->write(QString(arguments.output()).replace("{name}", photoStem(arguments.folder())));

    if (!arguments.has("json")) {
        if (done > 0)
            printLine(evaluation->lines().join('\n'));
        return status;
    }
    QJsonObject result = evaluation->json();
    result["model"] = set.spec.model;
    result["scores"] = scoringName(model.shape.scoring);
    result["failed"] = set.photos.size() - done;
    result["skipped"] = set.data.skipped;
    result["split"] = set.data.chosen.name.isEmpty() ? QJsonValue() : set.data.chosen.name;
    printJson(result);
    return status;
}

} // namespace

const Command& evaluateCommand()
{
    static const Command command{
        "evaluate",
        "FOLDER",
        "Print the accuracy and the commonest mistakes on a folder or zip of labelled photos, or on its test split.\n"
        "A subfolder is named by its class's label, one of its synonyms, its WordNet id or its index.\n"
        "CLIP and SigLIP take the subfolders' names as their words.\n"
        "For regression it prints each subfolder's mean outputs.",
        settingsIn({Setting::Group::Run, Setting::Group::Experiment}),
        withLabelOptions({outputOption("A .csv with a row for each photo: its prediction, and the doubt in its label."),
                          replaceOption(), jsonOption()}),
        evaluate};
    return command;
}

} // namespace vitrine
