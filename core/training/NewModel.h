#pragma once

// The models that training starts from. The head of each is all zeros, as in the paper's fine-tuning, until it
// is fitted.

#include "core/base/Progress.h"
#include "core/image/Recipe.h"
#include "core/model/ModelShape.h"
#include "core/training/TrainingOptions.h"

#include <vector>

namespace vitrine {

struct Model;

/// Throws Error::Code::Usage unless the input is square, and its side a multiple of the grid.
ModelShape smallVitShape(const SmallVit& sizes, Size inputSize, int classes);
/// Its other weights are normal, with a deviation of 1 / √inputs in a layer, and of 0.02 in the positions.
Model randomVit(const ModelShape& shape, std::vector<std::string> labels, int seed);

/// Throws Error::Code::Model, naming the family, for a model that cannot be trained. `subject` is the model's name.
void requireTrainable(const ModelShape& shape, const std::string& subject);
/// `base` with the head that its library puts on such a model, and its positions interpolated to `inputSize`.
Model forFineTuning(Model base, Library library, Size inputSize, std::vector<std::string> labels);

struct Batch;
/// Whether what its head reads is so short that a head of zeros would need thousands of steps to grow. Where it is not,
/// a head that is fitted first does worse: it holds the model to the features that it began with.
bool hasShortFeatures(const Model& model, const Batch& photos, const Progress& progress);
/// Gives the model the head that fits those photos best while all its other weights stay as they are.
void fitHeadFirst(Model& model, const Batch& photos, const Progress& progress);

} // namespace vitrine
