#include "core/learning/HeadLoss.h"

#include "core/kernels/Operations.h"

#include <cmath>
#include <random>

namespace vitrine {

Matrix HeadLoss::Span::apply(const Vector& parameters, const ConstMatrixRef& x) const
{
    Matrix y(x.rows(), outputs);
    multiplyByTransposed(x, weight(parameters), y);
    y.rowwise() += parameters.segment(firstBias(), outputs);
    return y;
}

void HeadLoss::Span::addGradient(const ConstMatrixRef& x, const Matrix& dy, Vector& gradient) const
{
    Matrix dWeight(outputs, inputs);
    multiplyTransposedBy(dy, x, dWeight);
    Eigen::Map<Matrix>(gradient.data() + first, outputs, inputs) += dWeight;
    gradient.segment(firstBias(), outputs) += dy.colwise().sum();
}

HeadLoss::HeadLoss(const Examples& examples, int hiddenUnits, double penalty, Progress progress)
    : m_examples(examples), m_penalty(penalty), m_progress(std::move(progress))
{
    m_layers.push_back({0, hiddenUnits > 0 ? hiddenUnits : examples.classes, int(examples.features.cols())});
    if (hiddenUnits > 0)
        m_layers.push_back({m_layers[0].end(), examples.classes, hiddenUnits});
}

Vector HeadLoss::start() const
{
    Vector parameters = Vector::Zero(m_layers.back().end());
    if (m_layers.size() == 1)
        return parameters;
    // The engine's numbers are the same on every platform; those of the standard distributions are not.
    std::mt19937 engine(1);
    for (const Span& layer : m_layers) {
        // Glorot's bound keeps tanh away from saturation. Hidden units that all started at 0 would stay equal.
        const double bound = std::sqrt(6.0 / (layer.inputs + layer.outputs));
        for (Eigen::Index i = layer.first; i < layer.firstBias(); ++i)
            parameters[i] = float(bound * (double(engine()) / 0x1p31 - 1));
    }
    return parameters;
}

TaughtHead HeadLoss::head(const Vector& parameters) const
{
    TaughtHead head;
    for (const Span& layer : m_layers)
        head.layers.push_back({layer.weight(parameters), parameters.segment(layer.firstBias(), layer.outputs)});
    return head;
}

double HeadLoss::addBatch(const Vector& parameters, Eigen::Index first, Eigen::Index count, Vector& gradient) const
{
    const ConstMatrixRef x = m_examples.features.middleRows(first, count); // [n, F]
    const bool isMlp = m_layers.size() > 1;
    const Matrix units = isMlp ? Matrix(m_layers[0].apply(parameters, x).array().tanh()) : Matrix(); // [n, N]
    const ConstMatrixRef read = isMlp ? ConstMatrixRef(units) : x;

    // Cross-entropy = log sum exp(logits) - the true class's logit. Its gradient is softmax(logits) - one-hot.
    Matrix dLogits = m_layers.back().apply(parameters, read); // [n, C]; the logits, until each row is replaced
    double sum = 0;
    for (Eigen::Index row = 0; row < count; ++row) {
        const int truth = m_examples.labels[first + row];
        Eigen::RowVectorXd shares = dLogits.row(row).cast<double>(); // [C]
        // Taking off the largest logit changes no share, and keeps exp from overflowing.
        shares.array() -= shares.maxCoeff();
        sum -= shares[truth];
        shares = shares.array().exp();
        const double total = shares.sum();
        sum += std::log(total);
        shares /= total;
        shares[truth] -= 1;
        dLogits.row(row) = shares.cast<float>();
    }
    m_layers.back().addGradient(read, dLogits, gradient);

    if (isMlp) {
        // The derivative of tanh is 1 - tanh², which the units already hold.
        Matrix dSums(count, units.cols()); // [n, N]
        multiply(dLogits, m_layers[1].weight(parameters), dSums);
        dSums.array() *= 1 - units.array().square();
        m_layers[0].addGradient(x, dSums, gradient);
    }
    return sum;
}

double HeadLoss::operator()(const Vector& parameters, Vector& gradient) const
{
    // Batches bound the memory, and are summed in order.
    constexpr Eigen::Index batch = 512;
    const Eigen::Index count = m_examples.features.rows();
    gradient.setZero(parameters.size());
    double sum = 0;
    for (Eigen::Index first = 0; first < count; first += batch) {
        m_progress.throwIfCancelled();
        sum += addBatch(parameters, first, std::min(batch, count - first), gradient);
    }
    for (const Span& layer : m_layers) {
        // The penalty spares the biases, which only follow how common each class is.
        const auto weights = parameters.segment(layer.first, layer.firstBias() - layer.first);
        sum += m_penalty / 2 * weights.cast<double>().squaredNorm();
        gradient.segment(layer.first, weights.size()) += float(m_penalty) * weights;
    }
    gradient /= float(count);
    return sum / double(count);
}

} // namespace vitrine
