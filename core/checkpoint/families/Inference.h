#pragma once

#include "core/checkpoint/families/Family.h"

// The tensors' shapes decide a model's sizes. These settle what they leave open, or ask.

namespace vitrine {

/// Collects where a config contradicts the weights, for one warning.
class Disagreements {
public:
    /// `stated` is 0 where the config is silent.
    void compare(const std::string& what, int stated, int actual);
    void add(const std::string& what, const std::string& stated, const std::string& actual);
    void report(const Config& config, Model& model) const;

private:
    std::string m_list;
};

/// Sets model.shape.heads: the user's, else the config's, else the notes'. `statedHeads` is 0 where the config is
/// silent.
void chooseHeads(const CheckpointSource& source, int statedHeads, Model& model);

/// Sets model.activation: the user's, else the notes', else `stated`, which is the config's or the library's default.
/// CLIP is trained with either of two GELUs, so for it `isKnown` is false without a config.
void chooseActivation(const CheckpointSource& source, Activation stated, bool isKnown, Model& model);

/// Compares the width and the layers with one of transformers' configs, and chooses the heads. `usual` holds what that
/// config means by its silence. `config` may be empty or absent.
struct UsualSizes {
    int width = 768;
    int layers = 12;
    int heads = 12;
};
void followTransformersConfig(const CheckpointSource& source, const Config& config, UsualSizes usual,
                              Disagreements& disagreements, Model& model);

/// Sets model.embedding.trainedGrid from the position table `name` of `rows` rows, and returns how many of them belong
/// to other tokens than patches. `extraRows` lists what that number can be, the likeliest first. `stated` is the
/// size that the config gives, if there is one.
int chooseGrid(const Weights& weights, const CheckpointSource& source, const std::string& name, int rows,
               const std::vector<int>& extraRows, std::optional<Size> stated, Model& model);

/// The input size of model.embedding.trainedGrid.
Size trainedInputSize(const Model& model);
/// Whether an input of this size has the trained grid.
bool hasTrainedGrid(const Model& model, Size size);
/// Makes the trained size the recipe's, in place of one that `file` gave, and says so.
void overruleInputSize(const std::filesystem::path& file, Size stated, Model& model);

/// The recipe for weights that come with none: squashed to the trained size, unless the notes say more.
void chooseBareRecipe(const CheckpointSource& source, Model& model);

/// Applies the user's crop and normalisation to the recipe that a reader has chosen, and suits it to grey levels.
void finishRecipe(const CheckpointSource& source, Model& model);

/// The recipe from transformers' image processor, or else with the sizes of the published model of this `type`.
/// `stated` is the config's input size, if there is a config. Unless the model `runsAtAnySize`, the trained size
/// overrules the processor's.
void chooseTransformersRecipe(const CheckpointSource& source, const std::string& type, std::optional<Size> stated,
                              bool runsAtAnySize, Model& model);

/// For a config that counts on a classifier which the weights do not have.
void warnOfMissingHead(const CheckpointSource& source, Model& model);

} // namespace vitrine
