#include "gui/window/shell/Actions.h"

#include "gui/window/widgets/Widgets.h"

#include <QDialog>

namespace vitrine {
namespace {

/// Sections in their order, in four columns that are as short as they can be.
QList<QWidget*> makeHelpColumns(const std::vector<HelpSection>& sections)
{
    std::vector<std::vector<const HelpSection*>> columns;
    for (qsizetype most = 1; columns.empty() || columns.size() > 4; ++most) {
        columns.clear();
        qsizetype lines = most;
        for (const HelpSection& section : sections) {
            if (lines + section.entries.size() + 2 > most) {
                columns.emplace_back();
                lines = 0;
            }
            columns.back().push_back(&section);
            lines += section.entries.size() + 2;
        }
    }
    QList<QWidget*> widgets;
    for (const auto& column : columns) {
        QList<QWidget*> rows;
        for (const HelpSection* section : column) {
            rows << holding(
                makeRow({makeLabel(section->title, 14, QFont::DemiBold)}, 0, {0, rows.isEmpty() ? 0 : 12, 0, 2}));
            for (const auto& [text, keys] : section->entries)
                rows << holding(makeRow({makeLabel(text), stretch, makeLabel(keys, 13, QFont::Medium, "muted")}, 12));
        }
        widgets << holding(makeColumn(rows << stretch, 6));
    }
    return widgets;
}

} // namespace

void Actions::create(QWidget* window, std::vector<ActionSpec> table)
{
    m_table = std::move(table);
    for (const ActionSpec& spec : m_table) {
        auto* action = new QAction(spec.text, window);
        action->setObjectName(spec.id);
        action->setShortcuts(QKeySequence::listFromString(spec.keys));
        action->setData(spec.icon);
        action->setCheckable(bool(spec.isOn));
        QObject::connect(action, &QAction::triggered, window, spec.run);
        window->addAction(action);
        m_actions[spec.id] = action;
    }
}

void Actions::refresh(bool hasPhoto, bool hasFigure) const
{
    for (const ActionSpec& spec : m_table) {
        QAction* action = m_actions[spec.id];
        const bool hasNeeds =
            spec.needs == ActionSpec::Nothing || (spec.needs == ActionSpec::Photo ? hasPhoto : hasFigure);
        action->setEnabled(hasNeeds && (!spec.isPossible || spec.isPossible()));
        if (spec.isOn)
            action->setChecked(spec.isOn());
    }
}

void Actions::disableMenus(const QStringList& menus) const
{
    for (const ActionSpec& spec : m_table)
        if (menus.contains(spec.menuTitle()) && spec.id != "quit")
            m_actions[spec.id]->setEnabled(false);
}

void Actions::disableAllBut(const QStringList& ids) const
{
    for (const ActionSpec& spec : m_table)
        if (!ids.contains(spec.id))
            m_actions[spec.id]->setEnabled(false);
}

QHash<QString, QMenu*> Actions::fill(QMenu* menu) const
{
    QHash<QString, QMenu*> submenus;
    QHash<QMenu*, QString> groups;
    for (const ActionSpec& spec : m_table) {
        if (spec.menu.endsWith(ActionSpec::buttons))
            continue;
        QMenu*& submenu = submenus[spec.menuTitle()];
        if (!submenu)
            submenu = menu->addMenu(spec.menuTitle());
        if (std::exchange(groups[submenu], spec.menu) != spec.menu && !submenu->isEmpty())
            submenu->addSeparator();
        submenu->addAction(m_actions[spec.id]);
    }
    return submenus;
}

void Actions::showHelpSheet(QWidget* window, const HelpSection& presenting) const
{
    std::vector<HelpSection> sections;
    for (const ActionSpec& spec : m_table) {
        if (spec.keys.isEmpty())
            continue;
        auto section = std::ranges::find(sections, spec.menuTitle(), &HelpSection::title);
        if (section == sections.end())
            section = sections.insert(section, {spec.menuTitle()});
        const QAction* action = m_actions[spec.id];
        section->entries.push_back(
            {action->iconText().remove("…"), action->shortcut().toString(QKeySequence::NativeText)});
    }
    sections.push_back(presenting);
    sections.push_back({"Pointer",
                        {{"Read a patch's value", "Point"},
                         {"Pin the query", "Click"},
                         {"Take paint off", "Shift+drag"},
                         {"Zoom", "Wheel"},
                         {"Pan, when zoomed in", "Drag"},
                         {"Take the figure elsewhere", "Drag"},
                         {"Point with the keys", "Ctrl+arrows"},
                         {"Click or paint there", "Enter"}}});

    auto* sheet = new QDialog(window);
    sheet->setObjectName("helpSheet");
    sheet->setWindowTitle("Keys");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* close = makeButton("Close");
    QObject::connect(close, &QPushButton::clicked, sheet, &QDialog::close);
    sheet->setLayout(makeColumn({holding(makeRow(makeHelpColumns(sections), 32)), holding(makeRow({stretch, close}))},
                                12, {24, 20, 24, 16}));
    sheet->open();
}

} // namespace vitrine
