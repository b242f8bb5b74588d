#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;

namespace vitrine {

/// What a checkpoint may not say about itself: its heads, input size, normalisation, scores and class names. It shows
/// the values in use, and keeps the user's corrections for that model.
class ModelForm : public QDialog {
    Q_OBJECT
public:
    ModelForm(Session& session, QWidget* parent);

    /// The model is being loaded, to be shown or to try the corrections.
    bool isBusy() const { return m_runner.isBusy(); }

private:
    /// The model under some settings, with its warnings.
    struct Loaded {
        RunSpec spec;
        std::shared_ptr<const LoadedModel> model;
        std::shared_ptr<const Labels> labels;
        Warnings warnings;
    };

    void load(const RunSpec& spec, const std::function<void(const Loaded&)>& then);
    void fill(const Loaded& loaded);
    QWidget* makeField(const QString& label, QWidget* input, const QString& hint,
                       std::optional<Warning::Code> code = {}) const;
    QWidget* makeHeads();
    QWidget* makeNames();
    bool warns(Warning::Code code) const;
    void fail(const Error& error);
    /// Throws for a field that is not valid.
    RunSpec corrected() const;
    QString namesFile() const;
    void apply();
    void showProblem(const QString& text);

    Session& m_session;
    RunSpec m_tried; ///< What is being loaded.
    Loaded m_loaded;
    int m_heads = 0;
    Scoring m_scoring = Scoring::Softmax;
    QLineEdit* m_size = nullptr;
    QString m_normalisation;
    QPlainTextEdit* m_names = nullptr;
    QVBoxLayout* m_body = makeColumn({});
    QLabel* m_problem = makeParagraph({}, 13, "error");
    QPushButton* m_apply = makeButton("Use these settings", "main");
    JobRunner m_runner;
};

} // namespace vitrine
