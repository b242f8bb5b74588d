#pragma once

#include "gui/scene/SettingText.h"

// The words that a user gives to CLIP or SigLIP, and the prompt around them.

namespace vitrine {

inline constexpr int maximumWords = 100'000;
inline constexpr int maximumPrompts = 100;
/// A word and a prompt each have at most this many characters.
inline constexpr int maximumWordLength = 1000;

/// Throws Error::Code::Usage for a word that is empty or repeated, and Error::Code::Limit past the limits.
void checkWords(const QStringList& words, const QString& subject);
/// Throws unless each of its lines has one {} and is within the limit.
void checkPrompt(const QString& prompt, const QString& subject);

TextForm<QStringList> wordsText();
TextForm<QString> promptText();

} // namespace vitrine
