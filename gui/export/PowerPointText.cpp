#include "gui/export/PowerPointText.h"

#include "gui/draw/Math.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

struct TextRun {
    QString text;
    bool isBold = false;
    bool isItalic = false;
    int baseline = 0; ///< In percent of the size, upwards.
};

/// Writes the notation of Math.h on one line.
class LinearMaths {
public:
    explicit LinearMaths(QString source) : m_source(std::move(source)) {}

    QList<TextRun> row(int baseline)
    {
        QList<TextRun> runs;
        while (m_at < m_source.size() && !take('}'))
            runs << atom(baseline);
        return runs;
    }

private:
    bool take(QChar c)
    {
        const bool found = m_source.mid(m_at, 1) == c;
        m_at += found;
        return found;
    }

    static QList<TextRun> bracketed(QList<TextRun> runs, int baseline)
    {
        if (runs.size() > 1) {
            runs.prepend({.text = "(", .baseline = baseline});
            runs.append({.text = ")", .baseline = baseline});
        }
        return runs;
    }

    QList<TextRun> atom(int baseline)
    {
        using Runs = QList<TextRun>;
        const auto plain = [&](const QString& text) { return Runs{{.text = text, .baseline = baseline}}; };
        const auto operand = [&] { return bracketed(atom(baseline), baseline); };
        if (take(' '))
            return {};
        if (take('{'))
            return row(baseline);
        const bool isBold = take('*');
        static const QRegularExpression word("^(?:[A-Za-z]+|[0-9]+|.)");
        const QString text = isBold ? m_source.mid(m_at, 1) : word.match(m_source.mid(m_at)).captured();
        m_at += text.size();
        const QChar first = text.isEmpty() ? QChar() : text[0];
        if (first == '^' || first == '_') // Text has one level of scripts, so a deeper one keeps its sign.
            return baseline == 0 ? atom(first == '^' ? 30 : -25) : plain(text) + operand();
        if (first == fractionSlash) {
            const Runs above = operand();
            return bracketed(above + plain("/") + operand(), baseline);
        }
        if (first == u'√')
            return plain(text) + operand();
        if (first.isMark()) {
            Runs base = operand();
            if (!base.isEmpty())
                base.back().text += first;
            return base;
        }
        if (first == '~' || (baseline == 0 && QStringView(u"=≈→∈+×·").contains(first)))
            return plain(first == '~' ? QString(' ') : ' ' + text + ' ');
        return {{text, isBold, !isBold && text.size() == 1 && first.isLetter(), baseline}};
    }

    QString m_source;
    qsizetype m_at = 0;
};

} // namespace

QString paragraphXml(const MarkedLine& line, double points, const std::function<QString(const QString&)>& idOfLink)
{
    const QString bullet =
        R"(<a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>)";
    const int indent = line.isBullet ? qRound(12'700 * points) : 0;
    QString xml = QString(R"(<a:p><a:pPr marL="%1" indent="%2"><a:lnSpc><a:spcPct val="115000"/></a:lnSpc>)"
                          R"(<a:spcAft><a:spcPts val="%3"/></a:spcAft>%4</a:pPr>)")
                      .arg(indent)
                      .arg(-indent)
                      .arg(qRound(60 * points))
                      .arg(line.isBullet ? bullet : "<a:buNone/>");
    for (const TextSpan& span : line.spans) {
        const QString face = span.isMaths ? R"(<a:latin typeface="Cambria"/>)" : "";
        const QString link = span.link.isEmpty() ? QString() : R"(<a:hlinkClick r:id=")" + idOfLink(span.link) + "\"/>";
        for (const TextRun& run :
             span.isMaths ? LinearMaths(span.text).row(0) : QList<TextRun>{{span.text, span.isBold}})
            xml += QString(R"(<a:r><a:rPr sz="%1" b="%2" i="%3" baseline="%4">)")
                       .arg(qRound(100 * points))
                       .arg(int(run.isBold))
                       .arg(int(run.isItalic))
                       .arg(1000 * run.baseline) +
                   R"(<a:solidFill><a:schemeClr val="tx1"/></a:solidFill>)" + face + link + "</a:rPr><a:t>" +
                   printable(run.text).toHtmlEscaped() + "</a:t></a:r>";
    }
    return xml + "</a:p>";
}

} // namespace vitrine
