#include "gui/commands/LabelledPhotos.h"

#include "gui/commands/Commands.h"
#include "gui/commands/DataSetOptions.h"
#include "gui/scene/SettingText.h"
#include "gui/scene/WordText.h"

namespace vitrine {

QList<QCommandLineOption> withLabelOptions(QList<QCommandLineOption> options)
{
    const Setting& numbers = setting::folderNumbers;
    options.prepend({numbers.flag, numbers.help, numbers.valueName});
    return withDataSetOptions(options);
}

LabelledPhotos openLabelledPhotos(const Arguments& arguments, CacheAccess& access,
                                  const std::function<void(const LabelledPhotos&)>& check)
{
    LabelledPhotos set{.spec = arguments.scene().run};
    set.data = openDataSet(arguments, arguments.folder(), DataPurpose::Testing);
    requirePhotos(set.data.chosen.classes);
    Subfolders& subfolders = set.subfolders;
    if (arguments.has("folder-numbers"))
        subfolders.numbers =
            FolderNumbers(parseChoice("folder-numbers", arguments.value("folder-numbers"), folderNumberNames));
    for (const PhotoClass& each : set.data.chosen.classes) {
        set.photos += each.photos;
        set.subfolderOf.resize(set.photos.size(), int(subfolders.names.size()));
        subfolders.names << each.name;
    }
    check(set);

    RunSpec& spec = set.spec;
    ensureModel(spec.model);
    subfolders.areTheWords = tryGetCheckpoint(access, spec)->shape.takesWords() && spec.words.isEmpty() &&
                             spec.labels.isEmpty() && spec.classes.isEmpty();
    if (subfolders.areTheWords) {
        spec.words = wordsOfFolders(subfolders.names, subfolders.numbers);
        checkWords(spec.words, arguments.folder());
    }
    set.model = prepareClassifier(access, spec);
    set.labels = labelsOf(access, *set.model, spec.labels);
    set.ownLabels = labelsOf(access, *set.model, {});
    return set;
}

} // namespace vitrine
