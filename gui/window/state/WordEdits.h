#pragma once

#include "gui/window/state/Session.h"

// Changes to the words of the model on screen. They throw an Error for words that are not valid.
namespace vitrine {

/// `typed` has commas between its words, of which the first becomes class A.
void addWords(Session& session, const QString& typed);
/// The new word may hold commas.
void replaceWord(Session& session, const QString& word, const QString& typed);
void removeWord(Session& session, const QString& word);

} // namespace vitrine
