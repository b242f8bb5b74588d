#pragma once

#include "gui/commands/Arguments.h"

namespace vitrine {

const Command& classifyCommand();
const Command& exportCommand();
const Command& traceCommand();
const Command& headsCommand();
const Command& faithfulnessCommand();
const Command& teachCommand();
const Command& evaluateCommand();
const Command& modelsCommand();
const Command& benchCommand();

inline QCommandLineOption jsonOption()
{
    return {"json", "Print one JSON object."};
}

inline QCommandLineOption outputOption(const QString& help)
{
    return {{"o", "output"}, help, "OUT"};
}

/// Downloads a hub model that is missing, and returns where its files are.
QString ensureModel(const QString& name);

} // namespace vitrine
