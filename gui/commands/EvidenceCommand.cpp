#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"

#include "gui/draw/Type.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/engine/models/ClassNames.h"
#include "gui/scene/Text.h"

#include <QJsonArray>

#include <span>

namespace vitrine {
namespace {

/// A subfolder's name wins over the model's own names, since that is the name which the user sees.
int classToExplain(const Arguments& arguments, const FolderRun& run)
{
    const FigureSpec chosen = arguments.scene().figure;
    if (!chosen.classNames.isEmpty()) {
        const qsizetype subfolder = run.truths.empty() ? -1 : run.folder->labels.indexOf(chosen.classNames[0]);
        return subfolder >= 0 && run.truths[subfolder] < run.model->shape.classes
                   ? run.truths[subfolder]
                   : classNamed(*run.labels, chosen.classNames[0]);
    }
    if (chosen.classIndices[0] >= run.model->shape.classes)
        arguments.refuse(QString("--class-index runs from 0 to %1.").arg(run.model->shape.classes - 1));
    return chosen.classIndices[0];
}

QJsonObject evidenceJson(const EvidenceGroup& group, const QStringList& photos)
{
    QJsonArray regions;
    for (const EvidenceRegion& region : group.regions) {
        const QRect box = region.box;
        regions << QJsonObject{{"image", photos[region.photo]},
                               {"box", QJsonArray{box.x(), box.y(), box.x() + box.width(), box.y() + box.height()}}};
    }
    const auto of = [](const std::optional<EvidenceTest>& test, double EvidenceTest::*score) {
        return test ? QJsonValue(*test.*score) : QJsonValue();
    };
    return {{"photos", group.photos},
            {"share", group.share},
            {"score_with", of(group.blanked, &EvidenceTest::before)},
            {"score_without", of(group.blanked, &EvidenceTest::after)},
            {"score_control", of(group.blanked, &EvidenceTest::control)},
            {"others_before", of(group.pasted, &EvidenceTest::before)},
            {"others_pasted", of(group.pasted, &EvidenceTest::after)},
            {"others_control", of(group.pasted, &EvidenceTest::control)},
            {"relied_on", group.isReliedOn()},
            {"regions", regions}};
}

void printEvidence(const std::vector<EvidenceGroup>& groups, const QStringList& photos)
{
    if (groups.empty())
        printLine("No kind of region stands out in more than one photo.");
    for (int i = 0; i < std::ssize(groups); ++i) {
        const EvidenceGroup& group = groups[i];
        printLine(QString("%1. In %2 of %3 photos, with %4 of the relevance.\n   %5")
                      .arg(QString::number(i + 1), countText(group.photos), countText(photos.size()),
                           shareText(group.share), group.testsInWords() + ' ' + group.verdict() + '.'));
        for (const EvidenceRegion& region :
             std::span(group.regions).first(std::min<std::size_t>(group.regions.size(), 3)))
            printLine(QString("   %1 × %2 px at %3, %4 in ")
                          .arg(region.box.width())
                          .arg(region.box.height())
                          .arg(region.box.x())
                          .arg(region.box.y()) +
                      printable(photos[region.photo]));
    }
}

int showEvidence(const Arguments& arguments)
{
    if (arguments.scene().figure.classCount() != 1)
        arguments.refuse("Name one class, with --class.");
    Scene scene = arguments.scene();
    scene.figure.folder = arguments.folder();
    Cache cache;
    ProgressLine progress("Finding evidence");
    CacheAccess access(cache, progress.progress());
    printNote(printable(folderOf(access, scene.figure)->data.note()));
    ensureModel(scene.run.model);
    scene.run = withFolderWords(access, scene.figure, scene.run);
    if (const auto error = lacksProbabilities(*prepareClassifier(access, scene.run)))
        throw Error(*error);
    const FolderRun run = planFolderRun(access, scene.figure, scene.run);
    const int target = classToExplain(arguments, run);
    const QString label = run.labels->full[target];
    if (run.truths.empty())
        printNote("No labels name the model's classes, so the photos that it calls “" + printable(label) +
                  "” are used.");

    const auto search = evidenceOf(access, run, classOfEachPhoto(access, run).value(), target, scene.figure.sample);
    const Evidence evidence = search->evidence();
    progress.clear();
    printWarnings(access.warnings());
    if (evidence.photos.size() < 2)
        throw makeError(Error::Code::Read, arguments.folder(),
                        "It has " + countText(evidence.photos.size(), "photo", "photos") + " of “" + label +
                            "”, and evidence is what several have in common.",
                        "Add photos of that class, or choose another.");
    if (arguments.has("json")) {
        QJsonArray list;
        for (const EvidenceGroup& group : evidence.groups)
            list << evidenceJson(group, evidence.photos);
        printJson({{"model", scene.run.model},
                   {"label", label},
                   {"index", target},
                   {"images", evidence.photos.size()},
                   {"groups", list}});
    } else {
        printEvidence(evidence.groups, evidence.photos);
    }
    return search->status().unreadable > 0 ? 1 : 0;
}

SettingList evidenceSettings()
{
    SettingList list = settingsIn({Setting::Group::Run});
    list.insert(list.end(), {setting::classNames, setting::classIndices, setting::sample, setting::split,
                             setting::labelColumn, setting::folderNumbers});
    return list;
}

} // namespace

const Command& evidenceCommand()
{
    static const Command command{
        "evidence",
        "FOLDER --class LABEL",
        "Find the kinds of region that a class's score rests on in a folder of photos, and test each.",
        evidenceSettings(),
        {jsonOption()},
        showEvidence};
    return command;
}

} // namespace vitrine
