#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/training/TrainingPlan.h"
#include "gui/window/widgets/Widgets.h"

class QLineEdit;

namespace vitrine {

/// The choices of a training run, with what it will take. A field that is left empty has its default.
class TrainingForm : public QWidget {
    Q_OBJECT
public:
    TrainingForm();

    /// `base` is the model to fine-tune; without one, a small ViT is trained from scratch.
    void setTask(const std::vector<PhotoClass>& classes, const std::vector<PhotoClass>& validation, const RunSpec& base,
                 bool fromScratch);
    void setEpochs(int epochs);
    /// Nothing while it is being checked, and if it cannot be trained.
    const std::optional<TrainingPlan>& plan() const { return m_checked; }
    bool isBusy() const { return m_runner.isBusy(); }

signals:
    void planChanged();

private:
    void setFlips(bool flips);
    /// Throws Error::Code::Usage for a field that is not valid.
    TrainingPlan typedPlan() const;
    void chooseFolder();
    void check();
    void showEstimate(const TrainingEstimate& estimate);
    void showSummary(const QString& heading, const QString& text, bool isError);

    std::vector<PhotoClass> m_classes;
    std::vector<PhotoClass> m_validation;
    RunSpec m_photoSettings;
    std::optional<RunSpec> m_base;
    QString m_folder; ///< In which the model's own is made.
    bool m_flips = false;
    std::optional<TrainingPlan> m_checked;

    QLineEdit* m_epochs;
    QLineEdit* m_batch;
    QLineEdit* m_rate;
    QLineEdit* m_size;
    QLineEdit* m_name;
    Segments* m_flipChoice;
    DropButton* m_folderButton = new DropButton;
    QLabel* m_heading = makeLabel({}, 18, QFont::DemiBold);
    QLabel* m_summary = makeParagraph({}, 14, "muted");
    JobRunner m_runner;
};

} // namespace vitrine
