#pragma once

#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/models/TextTower.h"

// Words as the classes of CLIP and SigLIP.

namespace vitrine {

struct Words {
    QStringList list;
    bool areSuggested = false; ///< For the photo, since the user gave none.
    std::vector<std::shared_ptr<const EncodedText>>
        texts; ///< Each word: its tokens in the first prompt, and its mean embedding over all.
    // These stay loaded while the words are in use, so that the next word is quick.
    std::shared_ptr<const TextTower> tower;
    std::shared_ptr<const LoadedModel> checkpoint;
};

/// Returns words that suit a sample, or a short everyday list for any other photo.
QStringList suggestedWords(const QString& photo);

/// `checkpoint`, which takes words, with the spec's as its classes: those typed, then those in its labels file. With
/// neither, they are the ones suggested for its photo; with no photo, it stays without classes. Null if deferred.
std::shared_ptr<const LoadedModel>
tryGetWithWords(CacheAccess& access, const std::shared_ptr<const LoadedModel>& checkpoint, const RunSpec& spec);

/// An Error::Code::Model for a model whose classes are not words.
std::optional<Error> lacksWords(const LoadedModel& model);
/// Throws Error::Code::Usage if the scene has words or a prompt, and its only model has no use for them.
void requireWordsUsed(const Scene& scene, const LoadedModel& model);
/// The scene as it is stored, where `model` is its first: with suggested words written out, and without unused ones.
Scene withSettledWords(Scene scene, const LoadedModel& model);

} // namespace vitrine
