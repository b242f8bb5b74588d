#pragma once

#include <QStringList>

#include <vector>

// The two tables of docs/glossary.md, which is compiled in.
namespace vitrine {

struct GlossaryEntry {
    QString name;
    QStringList aliases; ///< A term's other spellings, or the views that follow a paper.
    QString meaning;     ///< For a paper, this is its title.
};

const std::vector<GlossaryEntry>& glossaryTerms();
const std::vector<GlossaryEntry>& glossaryPapers();
/// Null for a view that follows none.
const GlossaryEntry* paperOf(const QString& view);

struct TermUse {
    qsizetype start = 0;
    qsizetype length = 0;
    const GlossaryEntry* term = nullptr;
};

/// In order. The longest spelling wins, and what stands in “quotes” is a name, not a term.
std::vector<TermUse> termsIn(const QString& text);
/// Returns the terms that the tour's script writes as **term**.
std::vector<const GlossaryEntry*> termsDefinedIn(const QString& marked);

} // namespace vitrine
