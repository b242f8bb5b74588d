#include "gui/window/widgets/Question.h"

#include "gui/window/widgets/Widgets.h"

#include <QFileInfo>
#include <QMessageBox>

namespace vitrine {

int askUser(QWidget* window, const QString& question, const QString& detail, const QStringList& answers)
{
    QMessageBox box(QMessageBox::NoIcon, "Vitrine", question + "\n\n" + detail, QMessageBox::NoButton, window);
    box.setTextFormat(Qt::PlainText);
    QList<QPushButton*> buttons;
    for (const QString& answer : answers) {
        const bool isFirst = buttons.isEmpty();
        buttons << makeButton(answer, isFirst ? "main" : "");
        box.addButton(buttons.back(), isFirst ? QMessageBox::AcceptRole : QMessageBox::DestructiveRole);
    }
    QPushButton* cancel = makeButton("Cancel");
    box.addButton(cancel, QMessageBox::RejectRole);
    box.setDefaultButton(buttons[0]);
    box.setEscapeButton(cancel);
    box.exec();
    return int(buttons.indexOf(static_cast<QPushButton*>(box.clickedButton())));
}

bool consentsToBurnedInText(QWidget* window, const Error& asked)
{
    const QString name = QFileInfo(QString::fromStdString(asked.subject())).fileName();
    return askUser(window, "Pass on a picture that identifies a patient?",
                   name + ": " + QString::fromStdString(asked.cause()), {"Keep it private", "Pass it on"}) == 1;
}

} // namespace vitrine
