#include "core/analysis/Votes.h"

#include "core/analysis/HeldReadout.h"
#include "core/analysis/TokenRow.h"
#include "core/base/Error.h"
#include "core/kernels/Operations.h"
#include "core/model/Trace.h"

#include <numeric>

// T tokens, width D, H heads of width d, W = H d. The read-out has K parts: see HeldReadout.
namespace vitrine {
namespace {

/// [K, T]: how much of each token's value vector the head passes to each part of the read-out.
Matrix passedOn(const Trace& trace, HeadId head, const Matrix& weights)
{
    Matrix passed = Matrix::Zero(weights.rows(), weights.cols());
    if (!trace.experiments().isLive(head))
        return passed;
    for (Eigen::Index part = 0; part < weights.rows(); ++part) {
        Eigen::Index query = 0;
        const float weight = weights.row(part).maxCoeff(&query);
        if ((weights.row(part).array() != 0).count() == 1) // One row is cheap, even where attention is not stored.
            passed.row(part) = weight * trace.attentionRow(head, int(query));
        else
            trace.withAttention(head, [&](const ConstMatrixRef& all) { passed.row(part) = weights.row(part) * all; });
    }
    return passed;
}

/// [T, D]: LN(z), from which the block makes its value vectors.
Matrix attentionInputOf(const Model& model, const Trace& trace, int layer)
{
    Matrix normed = trace.hidden(layer);
    model.blocks[layer].attentionNorm.apply(normed, normed);
    return normed;
}

/// [n, D]: with the LayerScale of the block's attention, where it has one.
Matrix layerScaled(const Block& block, Matrix rows)
{
    if (block.attentionScale.size() > 0)
        rows.array().rowwise() *= block.attentionScale.array();
    return rows;
}

/// [H, T]: v[j] · (u W_o)[h], the worth of token j's value vector in head h, along the direction u [1, D].
Matrix worthOfValues(const Model& model, int layer, const Matrix& normed, const Matrix& direction)
{
    const Block& block = model.blocks[layer];
    const int heads = model.shape.heads;
    const int d = model.shape.headWidth();
    const Matrix joined = block.projection.applyTransposed(layerScaled(block, direction)); // [1, W]

    // The direction goes back through the values' weights, H rows in place of the T that the values would take.
    Matrix byHead = Matrix::Zero(heads, 3 * joined.cols()); // [H, 3W]
    for (int head = 0; head < heads; ++head)
        byHead.block(head, 2 * joined.cols() + head * d, 1, d) = joined.middleCols(head * d, d);
    const Matrix atInput = block.qkv.applyTransposed(byHead); // [H, D]
    Matrix worth(heads, normed.rows());
    multiplyByTransposed(atInput, normed, worth);
    worth.colwise() += byHead * block.qkv.bias().transpose();
    return worth;
}

/// [C]: 1 at that class.
Vector classSelector(const Model& model, int classIndex)
{
    const int classes = model.readout.head ? model.readout.head->outputs() : 0;
    if (classIndex < 0 || classIndex >= classes)
        throw Error(Error::Code::Usage, "", "There is no class with index " + std::to_string(classIndex) + '.',
                    "Choose an index from 0 to " + std::to_string(classes - 1) + '.');
    return Vector::Unit(classes, classIndex);
}

} // namespace

PatchMap Votes::mapOfLayers(int first, int last) const
{
    PatchMap sum{.grid = maps[0].grid, .values = std::vector<float>(maps[0].values.size()), .kind = maps[0].kind};
    for (int index = first * heads; index < (last + 1) * heads; ++index) {
        std::ranges::transform(sum.values, maps[index].values, sum.values.begin(), std::plus());
        sum.elsewhere += maps[index].elsewhere;
    }
    return sum;
}

float Votes::ofHead(HeadId head) const
{
    const PatchMap& own = map(head);
    return float(std::accumulate(own.values.begin(), own.values.end(), double(own.elsewhere)));
}

float Votes::ofHeadsIn(int layer) const
{
    float sum = 0;
    for (int head = 0; head < heads; ++head)
        sum += ofHead({layer, head});
    return sum;
}

float Votes::total() const
{
    float sum = start;
    for (int layer = 0; layer < layers(); ++layer)
        sum += ofHeadsIn(layer) + rest[layer];
    return sum;
}

bool hasVotes(const Model& model)
{
    return HeldReadout::isLinear(model.readout);
}

Votes votes(const Model& model, const Trace& trace, int classIndex, std::optional<int> against,
            const Progress& progress)
{
    const HeldReadout readout(model.readout, trace.hidden(trace.layers()));
    Vector classes = classSelector(model, classIndex); // [C]
    if (against)
        classes -= classSelector(model, *against);
    const Matrix& weights = readout.weights();             // [K, T]
    const Matrix directions = readout.directions(classes); // u [K, D]
    const auto along = [&](const Matrix& tokens) { return (weights * tokens).cwiseProduct(directions).sum(); };

    Votes result{.heads = trace.heads(), .start = along(trace.hidden(0)) + readout.biases().dot(classes)};
    for (int layer = 0; layer < trace.layers(); ++layer) {
        progress.report(layer, trace.layers());
        const Matrix normed = attentionInputOf(model, trace, layer);
        std::vector<Matrix> worth; // K of [H, T]
        for (const auto direction : directions.rowwise())
            worth.push_back(worthOfValues(model, layer, normed, direction));

        float ofHeads = 0;
        for (int head = 0; head < trace.heads(); ++head) {
            // vote[j] = A[query, j] (v[j] · (u W_o)[h]), summed over the tokens that are read out
            const Matrix passed = passedOn(trace, {layer, head}, weights);
            Vector byToken = Vector::Zero(normed.rows()); // [T]
            for (int part = 0; part < int(worth.size()); ++part)
                byToken += passed.row(part).cwiseProduct(worth[part].row(head));
            result.maps.push_back(toPatchMap(trace.geometry(), byToken));
            result.maps.back().kind = PatchMap::Kind::Signed;
            ofHeads += byToken.sum();
        }
        result.rest.push_back(along(trace.hidden(layer + 1) - trace.hidden(layer)) - ofHeads);
    }
    return result;
}

PatchMap votesOfPlaces(const Model& model, const Trace& trace, int classIndex)
{
    const ConstMatrixRef tokens = trace.hidden(trace.layers());
    const HeldReadout readout(model.readout, tokens);
    const Vector classes = classSelector(model, classIndex);
    const Vector own = (readout.directions(classes) * tokens.transpose()).cwiseProduct(readout.weights());
    PatchMap map = toPatchMap(trace.geometryAt(trace.layers() - 1),
                              own.array() + readout.biases().dot(classes) / float(own.size()));
    map.kind = PatchMap::Kind::Signed;
    return map;
}

std::vector<float> votesOfHead(const Model& model, const Trace& trace, HeadId head)
{
    const HeldReadout readout(model.readout, trace.hidden(trace.layers()));
    const Block& block = model.blocks[head.layer];
    const int d = model.shape.headWidth();
    const int all = model.shape.attentionWidth();

    // A v = (A LN(z)) W_v + (the sum of A) b_v, of which Linear adds the bias once.
    const Matrix passed = passedOn(trace, head, readout.weights());                    // [K, T]
    Matrix qkv = block.qkv.apply(passed * attentionInputOf(model, trace, head.layer)); // [K, 3W]
    qkv += (passed.rowwise().sum().array() - 1).matrix() * block.qkv.bias();

    Matrix joined = Matrix::Zero(passed.rows(), all); // [K, W]
    joined.middleCols(head.head * d, d) = qkv.middleCols(2 * all + head.head * d, d);
    const Matrix added = block.projection.apply(joined).rowwise() - block.projection.bias(); // [K, D]
    const Vector logits = readout.logits(layerScaled(block, added));
    return {logits.begin(), logits.end()};
}

} // namespace vitrine
