#include "gui/views/text/Markup.h"

#include "core/base/Error.h"
#include "gui/views/text/Latex.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

void appendSpans(QList<TextSpan>& spans, const QString& text, const TextSpan& outer)
{
    static const QRegularExpression mark(
        R"(\\(?<plain>[$*\[]))"
        R"(|\$(?<maths>[^\s$](?:[^$]*[^\s$])?)\$(?!\d))"
        R"(|(?<!\w)\*\*(?<bold>[^\s*](?:.*?\S)??)\*\*)"
        R"(|\[(?<words>[^\[\]]+)\]\((?<link>(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))+)\))");
    const auto addPlain = [&](const QString& plain) {
        if (!plain.isEmpty())
            spans << TextSpan{plain, outer.isBold, false, outer.link};
    };
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : mark.globalMatch(text)) {
        addPlain(text.mid(done, match.capturedStart() - done));
        done = match.capturedEnd();
        if (match.hasCaptured("plain")) {
            addPlain(match.captured("plain"));
        } else if (match.hasCaptured("bold")) {
            appendSpans(spans, match.captured("bold"), {.isBold = true, .link = outer.link});
        } else if (match.hasCaptured("link")) {
            appendSpans(spans, match.captured("words"), {.isBold = outer.isBold, .link = match.captured("link")});
        } else {
            try {
                spans << TextSpan{equationFromLatex(match.captured("maths")), outer.isBold, true, outer.link};
            } catch (const Error&) { // It was not maths after all.
                addPlain(match.captured());
            }
        }
    }
    addPlain(text.mid(done));
}

} // namespace

MarkedLine::MarkedLine(const QString& typed) : isBullet(typed.startsWith("- "))
{
    appendSpans(spans, typed.mid(isBullet ? 2 : 0).simplified(), {});
}

} // namespace vitrine
