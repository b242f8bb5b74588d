#include "core/training/Trainer.h"

#include "core/training/Loss.h"
#include "core/training/Parameters.h"

#include <atomic>
#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

constexpr double largestGradientNorm = 1;

std::vector<Model> zeroModels(const Model& model, int count)
{
    std::vector<Model> models(count);
    std::ranges::generate(models, [&] { return zerosLike(model); });
    return models;
}

/// Moves the other gradients into the first, in their own order.
void gatherGradients(std::vector<Model>& gradients)
{
    std::vector<std::vector<std::span<float>>> lanes(gradients.size());
    std::ranges::transform(gradients, lanes.begin(), parametersOf);
    parallelFor(int(lanes.front().size()), [&](int tensor) {
        const auto of = [&](std::size_t lane) {
            return Eigen::Map<Vector>(lanes[lane][tensor].data(), std::ssize(lanes[lane][tensor]));
        };
        for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
            of(0) += of(lane);
            of(lane).setZero();
        }
    });
}

} // namespace

Trainer::Passes::Passes(const ModelShape& shape, int batch)
    : tokens(shape.prefix.count() +
             (shape.inputSize.width / shape.patchSize) * (shape.inputSize.height / shape.patchSize))
{
    constexpr std::size_t mostKeptBytes = 400'000'000;
    constexpr int mostLanes = 16;
    const std::size_t kept = BatchValues::bytesPerPhoto(shape, tokens);
    const bool isSmall = shape.parameters.total() < 2'000'000 && kept < mostKeptBytes / mostLanes;
    const int rows = isSmall ? 264 : 1056;
    photos = std::clamp(int(std::min<std::size_t>(mostKeptBytes / kept, rows / tokens)), 1, batch);
    lanes = isSmall ? std::min(mostLanes, (batch + photos - 1) / photos) : 1;
    workers = std::min(lanes, threadCount());
}

Trainer::Trainer(Model model, OptimizerKind optimizer, int batch)
    : m_model(std::move(model)), m_passes(m_model.shape, batch), m_gradients(zeroModels(m_model, m_passes.lanes)),
      m_optimizer(optimizer, m_model, m_gradients.front())
{
    for (int worker = 0; worker < m_passes.workers; ++worker)
        m_values.emplace_back(m_model.shape, m_passes.tokens, m_passes.photos);
}

std::size_t Trainer::bytesFor(const ModelShape& shape, OptimizerKind optimizer, int batch)
{
    // The weights, those of the step before, the gradients and the moments. Beside the activations that a pass keeps,
    // it works in about as much as three blocks keep.
    const Passes passes(shape, batch);
    const int copies = 2 + passes.lanes + Optimizer::momentCount(optimizer);
    const std::size_t kept = BatchValues::bytesPerPhoto(shape, passes.tokens) * passes.photos * passes.workers;
    return sizeof(float) * shape.parameters.total() * copies + kept + 3 * kept / shape.layers;
}

std::vector<Model*> Trainer::state()
{
    std::vector<Model*> models{&m_model};
    for (Model& moment : m_optimizer.moments())
        models.push_back(&moment);
    return models;
}

std::optional<double> Trainer::step(const Batch& batch, int step, double rate, const Progress& progress)
{
    const float share = 1 / float(batch.labels.size());
    std::vector<double> losses(m_passes.lanes);
    forEachPass(batch, progress, [&](int first, std::span<const ModelInput> photos, int lane, int worker) {
        const auto labels = std::span(batch.labels).subspan(first, photos.size());
        losses[lane] += addLossGradient(m_model, photos, labels, share, m_values[worker], m_gradients[lane]);
    });
    gatherGradients(m_gradients);

    const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
    const double norm = m_optimizer.gradientNorm();
    if (!std::isfinite(float(loss)) || !std::isfinite(norm)) {
        m_optimizer.undo();
        return std::nullopt;
    }
    const double clipping = std::min(1.0, largestGradientNorm / (norm + 1e-6)); // PyTorch clips so too.
    m_optimizer.update(step, rate, float(clipping));
    return loss;
}

bool Trainer::keepsFinite(const Batch& batch)
{
    const Batch few{std::vector<int>(std::min<std::size_t>(2, batch.labels.size())), batch.photo};
    const auto isFinite = [](std::span<float> values) {
        return (0 * Eigen::Map<Vector>(values.data(), std::ssize(values))).sum() == 0; // Faster than allFinite().
    };
    if (std::ranges::all_of(parametersOf(m_model), isFinite) && logits(few).allFinite())
        return true;
    m_optimizer.undo();
    return false;
}

Matrix Trainer::logits(const Batch& batch, const Progress& progress) const
{
    Matrix logits(batch.labels.size(), m_model.shape.classes);
    forEachPass(batch, progress, [&](int first, std::span<const ModelInput> photos, int, int) {
        logits.middleRows(first, std::ssize(photos)) = batchLogits(m_model, photos);
    });
    return logits;
}

void Trainer::forEachPass(const Batch& batch, const Progress& progress,
                          const std::function<void(int, std::span<const ModelInput>, int, int)>& run) const
{
    const auto total = std::int64_t(batch.labels.size());
    const int passes = int((total + m_passes.photos - 1) / m_passes.photos);
    std::atomic<int> nextLane = 0;
    parallelFor(m_passes.workers, [&](int worker) {
        for (int lane = nextLane++; lane < m_passes.lanes; lane = nextLane++) {
            for (int pass = lane; pass < passes; pass += m_passes.lanes) {
                progress.throwIfCancelled();
                const int first = int(total * pass / passes);
                std::vector<ModelInput> photos(total * (pass + 1) / passes - first);
                parallelFor(int(photos.size()), [&](int i) { photos[i] = batch.photo(first + i); });
                run(first, photos, lane, worker);
            }
        }
    });
}

} // namespace vitrine
