#pragma once

#include "core/model/Experiments.h"
#include "core/model/Hooks.h"

namespace vitrine {

/// Carries out Experiments, in the forward and the backward pass, for one run at a time. An entry that is out of
/// range throws Error::Code::Usage from that run.
class ExperimentHooks : public Hooks {
public:
    explicit ExperimentHooks(Experiments experiments);

    void input(ModelInput& input) override;
    void positions(MatrixRef positions) override;
    void encoderStarts(const ModelShape& shape) override;
    void rotaryAngles(MatrixRef angles) override { positions(angles); }
    void positionBias(int /*layer*/, MatrixRef table) override { positions(table); }
    void blockInput(int layer, MatrixRef tokens) override;
    void headOutput(HeadId head, MatrixRef output) override;
    void mlpActivated(int layer, MatrixRef activated) override;
    void blockOutput(int layer, MatrixRef tokens) override;

    void blockOutputGradient(int layer, MatrixRef gradient) override;
    void mlpActivatedGradient(int layer, MatrixRef gradient) override { mlpActivated(layer, gradient); }
    void headOutputGradient(HeadId head, MatrixRef gradient) override;
    void blockInputGradient(int layer, MatrixRef gradient) override;

private:
    Experiments m_experiments;
    Matrix m_bypass; ///< [T, D] what goes around a skipped block
};

} // namespace vitrine
