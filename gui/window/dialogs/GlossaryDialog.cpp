#include "gui/window/dialogs/GlossaryDialog.h"

#include "gui/views/tour/Glossary.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>

namespace vitrine {
namespace {

/// Plurals are not shown among the `aliases`. The chosen row is framed like a banner.
QWidget* makeGlossaryRow(const GlossaryEntry& entry, QStringList aliases, bool isChosen)
{
    aliases.removeIf([&](const QString& alias) { return alias.endsWith("es"); });
    QLabel* name = makeLabel(entry.name, 15, QFont::DemiBold, isChosen ? "accent" : "");
    QLabel* also = makeLabel(aliases.join(", "), 13, QFont::Normal, "muted");
    auto* row = new QFrame;
    row->setObjectName(isChosen ? "offer" : "");
    row->setLayout(
        makeColumn({holding(makeRow({name, also, stretch}, 10)), makeParagraph(entry.meaning)}, 2, {10, 7, 10, 7}));
    row->setAccessibleName(entry.name);
    row->setAccessibleDescription(aliases.join(", ") + '\n' + entry.meaning);
    return row;
}

} // namespace

void showGlossary(QWidget* window, const GlossaryEntry* chosen)
{
    QList<QWidget*> rows;
    QWidget* chosenRow = nullptr;
    for (const auto* table : {&glossaryTerms(), &glossaryPapers()})
        for (const GlossaryEntry& entry : *table) {
            rows << makeGlossaryRow(entry, table == &glossaryTerms() ? entry.aliases : QStringList(), &entry == chosen);
            chosenRow = &entry == chosen ? rows.back() : chosenRow;
        }
    QLabel* none = makeLabel("No term or paper has those words.", 14, QFont::Normal, "muted");
    auto* list = new QScrollArea;
    list->setWidget(holding(makeColumn(rows + QList<QWidget*>{none, stretch}, 0, {0, 0, 6, 0})));
    none->hide();
    list->setWidgetResizable(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setFocusPolicy(Qt::NoFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->verticalScrollBar()->setFocusPolicy(Qt::TabFocus);
    list->verticalScrollBar()->setAccessibleName("Scroll the glossary");

    auto* search = new QLineEdit;
    search->setPlaceholderText("Search the terms and papers");
    search->setAccessibleName(search->placeholderText());
    QObject::connect(search, &QLineEdit::textChanged, list, [=](const QString& words) {
        for (QWidget* row : rows)
            row->setVisible((row->accessibleName() + '\n' + row->accessibleDescription())
                                .contains(words.trimmed(), Qt::CaseInsensitive));
        none->setVisible(std::ranges::all_of(rows, &QWidget::isHidden));
    });

    auto* dialog = new QDialog(window);
    dialog->setObjectName("glossary");
    dialog->setWindowTitle("Glossary");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* close = makeButton("Close");
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::close);
    dialog->setLayout(makeColumn({search, list, holding(makeRow({stretch, close}))}, 12, {20, 20, 20, 16}));
    dialog->resize(620, 560);
    search->setFocus();
    dialog->open();
    if (chosenRow)
        list->ensureWidgetVisible(chosenRow, 0, (list->height() - chosenRow->height()) / 2);
}

} // namespace vitrine
