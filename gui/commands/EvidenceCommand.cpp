#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/LabelledPhotos.h"
#include "gui/draw/Type.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/scene/Text.h"

#include <QJsonArray>

#include <span>

namespace vitrine {
namespace {

/// A subfolder's name wins over the model's own names, since that is the name which the user sees.
int classToExplain(const Arguments& arguments, const LabelledPhotos& set, const std::vector<int>& truths)
{
    const FigureSpec chosen = arguments.scene().figure;
    if (!chosen.classNames.isEmpty()) {
        const qsizetype subfolder = set.subfolders.names.indexOf(chosen.classNames[0]);
        return subfolder >= 0 && truths[subfolder] >= 0 ? truths[subfolder]
                                                        : classNamed(*set.labels, chosen.classNames[0]);
    }
    if (chosen.classIndices[0] >= set.model->shape.classes)
        arguments.refuse(QString("--class-index runs from 0 to %1.").arg(set.model->shape.classes - 1));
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
    const auto ofPasted = [&](double EvidenceTest::*score) {
        return group.pasted ? QJsonValue(*group.pasted.*score) : QJsonValue();
    };
    return {{"photos", group.photos},
            {"share", group.share},
            {"score_with", group.blanked.before},
            {"score_without", group.blanked.after},
            {"score_control", group.blanked.control},
            {"others_before", ofPasted(&EvidenceTest::before)},
            {"others_pasted", ofPasted(&EvidenceTest::after)},
            {"others_control", ofPasted(&EvidenceTest::control)},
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
                           shareText(group.share), group.summary()));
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
    const int most = arguments.count("sample", 100, 500);
    Cache cache;
    CacheAccess models(cache);
    const LabelledPhotos set = openLabelledPhotos(
        arguments, models, [](const LabelledPhotos& listed) { checkFolderSize(listed.photos.size()); });
    if (set.model->shape.scoring == Scoring::Raw)
        throw makeError(Error::Code::Model, set.model->title, "This model's outputs are quantities, and not classes.",
                        "Choose a classifier.");
    const std::vector<int> truths = truthsOf(set.model->shape.scoring, set.subfolders, *set.labels, *set.ownLabels);
    const int target = classToExplain(arguments, set, truths);

    // Neighbouring files are often alike, so the sample is drawn at random. Only photos that can be read stay in it.
    EvidencePhotos photos;
    for (const int i : seededOrder(int(set.photos.size()), 1))
        if (QStringList& list = truths[set.subfolderOf[i]] == target ? photos.ofClass : photos.others;
            list.size() < most)
            list << set.photos[i];
    int status = 0;
    for (QStringList* list : {&photos.ofClass, &photos.others}) {
        const QStringList tried = std::exchange(*list, {});
        ProgressLine reading("Reading");
        status |= runBatch(reading, {tried.size(), readerOf(tried, set.spec.optionsForMany())},
                           [&](int i, const QImage&) { *list << tried[i]; });
    }
    const QString label = set.labels->full[target];
    if (photos.ofClass.size() < 2)
        throw makeError(Error::Code::Read, arguments.folder(),
                        "It has " + countText(photos.ofClass.size(), "photo", "photos") + " of “" + label +
                            "”, and evidence is what several have in common.",
                        "Add photos of that class, or choose another.");

    ProgressLine progress("Finding evidence");
    CacheAccess access(cache, progress.progress());
    const std::vector<EvidenceGroup> groups = findEvidence(access, *set.model, set.spec, photos, target);
    progress.clear();
    if (!arguments.has("json")) {
        printEvidence(groups, photos.ofClass);
        return status;
    }
    QJsonArray list;
    for (const EvidenceGroup& group : groups)
        list << evidenceJson(group, photos.ofClass);
    printJson({{"model", set.spec.model},
               {"label", label},
               {"index", target},
               {"images", photos.ofClass.size()},
               {"groups", list}});
    return status;
}

SettingList evidenceSettings()
{
    SettingList list = settingsIn({Setting::Group::Run});
    list.insert(list.end(), {setting::classNames, setting::classIndices});
    return list;
}

} // namespace

const Command& evidenceCommand()
{
    static const Command command{
        "evidence",
        "FOLDER --class LABEL",
        "Find the kinds of region that a class's score rests on in a folder of labelled photos, and test each.",
        evidenceSettings(),
        withLabelOptions(
            {{"sample", "The most photos of the class to look at, up to 500 (default: 100).", "N"}, jsonOption()}),
        showEvidence};
    return command;
}

} // namespace vitrine
