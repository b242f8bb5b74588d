#pragma once

#include <QAction>
#include <QMenu>

#include <functional>

namespace vitrine {

/// One thing that the user can do. Menus, shortcuts, buttons and the help sheet all come from a table of these.
struct ActionSpec {
    enum Needs { Nothing, Photo, Figure };

    QString id;
    QString menu; ///< "File/export" is the group "export" of the File menu. A line parts two groups.
    QString text;
    QString keys; ///< Alternatives are separated by "; ".
    QString icon;
    Needs needs = Nothing;
    std::function<void()> run;
    std::function<bool()> isOn;       ///< Only a toggle has this.
    std::function<bool()> isPossible; ///< What it needs besides.

    /// An action of this group has a button, and is left out of its menu.
    static constexpr auto buttons = "/buttons";
    QString menuTitle() const { return menu.section('/', 0, 0); }
};

struct HelpSection {
    QString title;
    QList<std::pair<QString, QString>> entries; ///< What is done, and with which keys.
};

class Actions {
public:
    void create(QWidget* window, std::vector<ActionSpec> table);

    QAction* operator[](const QString& id) const { return m_actions.value(id); }
    void refresh(bool hasPhoto, bool hasFigure) const;
    void disableMenus(const QStringList& menus) const;
    void disableAllBut(const QStringList& ids) const;
    /// One submenu for each of the table's menus. Returns them by title.
    QHash<QString, QMenu*> fill(QMenu* menu) const;
    void showHelpSheet(QWidget* window, const HelpSection& presenting) const;

private:
    std::vector<ActionSpec> m_table;
    QHash<QString, QAction*> m_actions;
};

} // namespace vitrine
