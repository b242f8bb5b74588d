#include "gui/commands/DataSetOptions.h"

#include "gui/commands/Console.h"
#include "gui/draw/Type.h"

namespace vitrine {

QList<QCommandLineOption> withDataSetOptions(QList<QCommandLineOption> options)
{
    for (const Setting& each : SettingList{setting::split, setting::labelColumn})
        options.emplace_back(each.flag, each.help, each.valueName);
    return options;
}

DataSet openDataSet(const Arguments& arguments, const QString& path, DataPurpose purpose)
{
    ProgressLine unpacking("Unpacking");
    DataSet data =
        readDataSet(path, purpose, {arguments.value("split"), arguments.value("label-column")}, unpacking.progress());
    unpacking.clear();
    printNote(printable(data.note()));
    return data;
}

SettingList learningSettings()
{
    SettingList list{setting::model, setting::inputSize, setting::levels, setting::bands};
    std::ranges::copy(checkpointSettings(), std::back_inserter(list));
    return list;
}

} // namespace vitrine
