#include "gui/window/Actions.h"

#include "gui/window/Widgets.h"

#include <QDialog>

namespace vitrine {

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
        action->setEnabled(spec.needs == ActionSpec::Nothing ||
                           (spec.needs == ActionSpec::Photo ? hasPhoto : hasFigure));
        if (spec.isOn)
            action->setChecked(spec.isOn());
    }
}

QHash<QString, QMenu*> Actions::fill(QMenu* menu) const
{
    QHash<QString, QMenu*> submenus;
    for (const ActionSpec& spec : m_table) {
        QMenu*& submenu = submenus[spec.menu];
        if (!submenu)
            submenu = menu->addMenu(spec.menu);
        submenu->addAction(m_actions[spec.id]);
    }
    return submenus;
}

void Actions::showHelpSheet(QWidget* window) const
{
    std::vector<std::pair<QString, QList<std::pair<QString, QString>>>> sections;
    for (const ActionSpec& spec : m_table) {
        if (spec.keys.isEmpty())
            continue;
        if (sections.empty() || sections.back().first != spec.menu)
            sections.push_back({spec.menu, {}});
        const QAction* action = m_actions[spec.id];
        sections.back().second.push_back(
            {action->iconText().remove("…"), action->shortcut().toString(QKeySequence::NativeText)});
    }
    sections.push_back({"Pointer",
                        {{"Read a patch's value", "Point"},
                         {"Pin the query", "Click"},
                         {"Take paint off", "Shift+drag"},
                         {"Zoom", "Wheel"},
                         {"Pan, when zoomed in", "Drag"},
                         {"Take the figure to another program", "Drag"}}});

    qsizetype lines = 0;
    for (const auto& section : sections)
        lines += section.second.size() + 2;
    QList<QWidget*> columns;
    QList<QWidget*> column;
    for (const auto& [title, entries] : sections) {
        if (!column.isEmpty() && columns.size() < 2 && column.size() + entries.size() / 2 > lines / 3)
            columns << holding(makeColumn(std::exchange(column, {}) << stretch, 7));
        column << holding(makeRow({makeLabel(title, 14, QFont::DemiBold)}, 0, {0, column.isEmpty() ? 0 : 12, 0, 2}));
        for (const auto& [text, keys] : entries)
            column << holding(makeRow({makeLabel(text), stretch, makeLabel(keys, 13, QFont::Medium, "muted")}, 20));
    }
    columns << holding(makeColumn(column << stretch, 7));

    auto* sheet = new QDialog(window);
    sheet->setObjectName("helpSheet");
    sheet->setWindowTitle("Keys");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* close = makeButton("Close");
    QObject::connect(close, &QPushButton::clicked, sheet, &QDialog::close);
    sheet->setLayout(
        makeColumn({holding(makeRow(columns, 40)), holding(makeRow({stretch, close}))}, 12, {24, 20, 24, 16}));
    sheet->open();
}

} // namespace vitrine
