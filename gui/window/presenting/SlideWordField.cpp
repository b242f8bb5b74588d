#include "gui/window/presenting/SlideWordField.h"

#include "gui/window/state/WordEdits.h"
#include "gui/window/widgets/Widgets.h"

#include <QLineEdit>

namespace vitrine {

QWidget* makeSlideWordField(Session& session)
{
    auto* field = new QLineEdit;
    field->setObjectName("addWords");
    field->setAccessibleName("Add words to the slide");
    field->setPlaceholderText("Add words  (W)");
    field->setFixedWidth(180);
    field->setProperty("bordered", true); // The field lies on the slide, whose colour may be its own.
    field->setAcceptDrops(false);         // A dropped photo is the window's.
    QObject::connect(field, &QLineEdit::returnPressed, &session, [field, &session] {
        try {
            addWords(session, field->text());
            field->clear();
        } catch (const Error& error) {
            session.messages().notify(error.what());
        }
    });
    return holding(makeRow({field}, 0, {0, 0, 8, 0}));
}

} // namespace vitrine
