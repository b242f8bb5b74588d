#pragma once

#include "core/base/Error.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

namespace vitrine {

/// The value of each flag that was asked for.
using Answers = QMap<QString, QString>;

/// Puts the questions of an Error, each filled in with its likeliest answer.
class AnswerForm : public QDialog {
    Q_OBJECT
public:
    /// `use` may throw an Error for an answer that is not valid, and the form then stays.
    AnswerForm(const Error& asked, std::function<void(const Answers&)> use, QWidget* parent);

private:
    QWidget* makeField(const Question& question);
    void apply();

    std::function<void(const Answers&)> m_use;
    Answers m_answers;
    QLabel* m_problem = makeParagraph({}, 13, "error");
};

/// The usual means and deviations by name, and a field for others. `changed` gets the text that --normalize takes.
QWidget* makeNormalisationChoice(const QString& value, const std::function<void(const QString&)>& changed);

} // namespace vitrine
