#include "gui/window/widgets/Question.h"

#include "gui/window/widgets/Widgets.h"

#include <QFileInfo>
#include <QMessageBox>

namespace vitrine {

QDialog* openQuestion(QWidget* window, const QString& question, const QString& detail, const QStringList& answers,
                      const std::function<void(int)>& answered, const QString& refusal)
{
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, "Vitrine", question + "\n\n" + detail, QMessageBox::NoButton, window);
    box->setTextFormat(Qt::PlainText);
    QList<QAbstractButton*> buttons;
    for (const QString& answer : answers) {
        const bool isFirst = buttons.isEmpty();
        QPushButton* button = makeButton(answer, isFirst ? "main" : "");
        box->addButton(button, isFirst ? QMessageBox::AcceptRole : QMessageBox::DestructiveRole);
        if (isFirst)
            box->setDefaultButton(button);
        buttons << button;
    }
    QPushButton* cancel = makeButton(refusal);
    box->addButton(cancel, QMessageBox::RejectRole);
    box->setEscapeButton(cancel);
    QObject::connect(box, &QDialog::finished, box, [=] {
        box->deleteLater();
        answered(int(buttons.indexOf(box->clickedButton())));
    });
    box->setModal(true);
    box->show();
    return box;
}

int askUser(QWidget* window, const QString& question, const QString& detail, const QStringList& answers)
{
    int chosen = -1;
    openQuestion(window, question, detail, answers, [&](int answer) { chosen = answer; })->exec();
    return chosen;
}

bool consentsToBurnedInText(QWidget* window, const Error& asked)
{
    const QString name = QFileInfo(QString::fromStdString(asked.subject())).fileName();
    return askUser(window, "Pass on a picture that identifies a patient?",
                   name + ": " + QString::fromStdString(asked.cause()), {"Keep it private", "Pass it on"}) == 1;
}

} // namespace vitrine
