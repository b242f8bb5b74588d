#pragma once

#include "gui/engine/models/Labels.h"
#include "gui/scene/Scene.h"
#include <optional>

namespace vitrine {

/// Every class, the most like `text` first: whole names, then names that start with it, hold it or resemble it.
std::vector<int> classesLike(const Labels& labels, const QString& text);

/// The one class with that label or synonym, whatever the case. Otherwise Error::Code::Usage, with the candidates.
int classNamed(const Labels& labels, const QString& name);

/// What CLIP or SigLIP is to read for each subfolder: its name, or the label of an ImageNet id or index. It may ask.
QStringList wordsOfFolders(const QStringList& names, std::optional<FolderNumbers> numbers);

/// The class that each subfolder's name stands for: a label, a synonym or an ImageNet-1k WordNet id, whatever the case,
/// and with _ for a space. `own` are the model's labels, which `labels` may rename. Throws Error::Code::Read for a name
/// that fits no class or several. Numbers that are no labels are indices, or it asks what they are.
std::vector<int> classesOfFolders(const QStringList& names, const Labels& labels, const Labels& own,
                                  std::optional<FolderNumbers> numbers = {});

} // namespace vitrine
