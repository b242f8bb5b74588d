#pragma once

#include <QMenu>
#include <QPushButton>
#include <QTest>

namespace vitrine::test {

/// Picks the entry that starts with `text` from the menu of the button with that object name.
inline void choose(const QWidget& parent, const QString& button, const QString& text)
{
    QMenu* menu = parent.findChild<QPushButton*>(button)->menu();
    emit menu->aboutToShow();
    const QList<QAction*> entries = menu->actions();
    const auto found =
        std::ranges::find_if(entries, [&](const QAction* each) { return each->text().startsWith(text); });
    QVERIFY2(found != entries.end(), qPrintable(text));
    (*found)->trigger();
    QCoreApplication::processEvents();
}

} // namespace vitrine::test
