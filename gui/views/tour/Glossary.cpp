#include "gui/views/tour/Glossary.h"

#include "gui/io/SafeFile.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace vitrine {
namespace {

std::vector<GlossaryEntry> glossaryTable(const QString& heading)
{
    const QString page = QString::fromUtf8(readFile(":/glossary.md", 1'000'000));
    const QString rows = page.section("## " + heading, 1).section("\n## ", 0, 0).section("---|\n", 1);
    std::vector<GlossaryEntry> entries;
    for (QString row : rows.split('\n', Qt::SkipEmptyParts)) {
        const QStringList cells = row.remove('`').split('|');
        entries.push_back({cells.value(1).trimmed(), cells.value(2).trimmed().split(", ", Qt::SkipEmptyParts),
                           cells.value(3).trimmed()});
    }
    return entries;
}

struct Spellings {
    QHash<QString, const GlossaryEntry*> terms; ///< The keys are in lower case.
    QRegularExpression pattern;

    Spellings()
    {
        for (const GlossaryEntry& term : glossaryTerms())
            for (const QString& spelling : QStringList{term.name} + term.aliases)
                terms[spelling.toLower()] = &term;
        QStringList all = terms.keys();
        std::ranges::sort(all, std::greater(), &QString::size);
        for (QString& spelling : all)
            spelling = QRegularExpression::escape(spelling);
        pattern = QRegularExpression(R"(“[^”]*”|\b()" + all.join('|') + R"()s?\b)",
                                     QRegularExpression::CaseInsensitiveOption);
    }
};

} // namespace

const std::vector<GlossaryEntry>& glossaryTerms()
{
    static const std::vector<GlossaryEntry> terms = glossaryTable("Terms");
    return terms;
}

const std::vector<GlossaryEntry>& glossaryPapers()
{
    static const std::vector<GlossaryEntry> papers = glossaryTable("Papers");
    return papers;
}

const GlossaryEntry* paperOf(const QString& view)
{
    const auto found = std::ranges::find_if(glossaryPapers(),
                                            [&](const GlossaryEntry& paper) { return paper.aliases.contains(view); });
    return found == glossaryPapers().end() ? nullptr : &*found;
}

std::vector<TermUse> termsIn(const QString& text)
{
    static const Spellings spellings;
    std::vector<TermUse> uses;
    for (const QRegularExpressionMatch& match : spellings.pattern.globalMatch(text))
        if (const GlossaryEntry* term = spellings.terms.value(match.captured(1).toLower()))
            uses.push_back({match.capturedStart(), match.capturedLength(), term});
    return uses;
}

std::vector<const GlossaryEntry*> termsDefinedIn(const QString& marked)
{
    std::vector<const GlossaryEntry*> terms;
    const QStringList parts = marked.split("**");
    for (qsizetype i = 1; i < parts.size(); i += 2)
        for (const TermUse& use : termsIn(parts[i]))
            terms.push_back(use.term);
    return terms;
}

} // namespace vitrine
