#include "gui/window/dialogs/ExportHeading.h"

#include "gui/window/widgets/Widgets.h"

#include <QDialog>
#include <QTimer>

namespace vitrine {

QWidget* makeExportHeading(QDialog* dialog, bool isOfLesson, const std::function<void()>& openOther)
{
    QLabel* title = makeLabel(isOfLesson && !openOther ? "Export the lesson" : "Export", 20, QFont::DemiBold);
    if (!openOther)
        return title;
    auto* choice = new Segments({"This figure", "Whole lesson"}, [=](int index) {
        if (index == int(isOfLesson))
            return;
        QTimer::singleShot(0, dialog->parentWidget(), openOther);
        dialog->reject();
    });
    choice->setCurrent(int(isOfLesson));
    title->setFixedWidth(isOfLesson ? 112 : 96);
    return holding(makeRow({title, choice}, 0));
}

} // namespace vitrine
