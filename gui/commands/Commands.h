#pragma once

#include "gui/commands/Arguments.h"
#include "gui/engine/Photo.h"
#include "gui/engine/models/LoadedModel.h"

namespace vitrine {

struct Deck;

const Command& classifyCommand();
const Command& exportCommand();
const Command& collectCommand();
const Command& traceCommand();
const Command& headsCommand();
const Command& faithfulnessCommand();
const Command& teachCommand();
const Command& trainCommand();
const Command& evaluateCommand();
const Command& evidenceCommand();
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

inline QCommandLineOption replaceOption(const QString& what = "a file that Vitrine did not write")
{
    return {"replace", "Allow the output to replace " + what + '.'};
}

inline QCommandLineOption burnedInTextOption()
{
    return {burnedInTextFlag, "Allow a DICOM picture whose own text identifies the patient."};
}

/// Returns the name that --scores and JSON use.
inline QString scoringName(Scoring scoring)
{
    return setting::scoring.get({.run = {.scoring = scoring}});
}

/// Downloads a hub model that is missing, or an adapter's base, and returns where the model's files are.
QString ensureModel(const QString& name);

/// A command cannot ask for consent, so it downloads only catalog models for a lesson.
void ensureLessonModels(const Deck& deck);
/// Downloads and loads the spec's model, refuses the settings that do not fit it, and prints its warnings.
std::shared_ptr<const LoadedModel> prepareModel(CacheAccess& access, const RunSpec& spec);

/// Prepares the model for a command that needs it to have classes.
std::shared_ptr<const LoadedModel> prepareClassifier(CacheAccess& access, const RunSpec& spec);

} // namespace vitrine
