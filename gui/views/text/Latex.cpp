#include "gui/views/text/Latex.h"

#include "gui/draw/Math.h"
#include "gui/scene/Text.h"

#include <QHash>
#include <QRegularExpression>

namespace vitrine {
namespace {

constexpr int longestEquation = 400;

[[noreturn]] void refuseEquation(const QString& cause)
{
    throw makeError(Error::Code::Usage, "--equation", cause);
}

const QHash<QString, QString>& latexSymbols()
{
    static const QHash<QString, QString> table = [] {
        QHash<QString, QString> symbols{{"left", ""}, {"right", ""}, {"!", ""},         {",", "~"},
                                        {";", "~"},   {" ", "~"},    {"quad", "~~~~~"}, {"%", "%"}};
        const auto add = [&](const QString& names, const QString& characters) {
            const QStringList each = names.split(' ');
            for (int i = 0; i < each.size(); ++i)
                symbols[each[i]] = characters[i];
        };
        add("alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
            "upsilon phi varphi chi psi omega",
            "αβγδεεζηθικλμνξπρστυφφχψω");
        add("Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega", "ΓΔΘΛΞΠΣΦΨΩ");
        add("cdot times div odot in approx to rightarrow leftarrow le leq ge geq ne neq pm top sum prod partial nabla "
            "infty dots ldots cdots ell propto | langle rangle",
            "·×÷⊙∈≈→→←≤≤≥≥≠≠±⊤∑∏∂∇∞……⋯ℓ∝‖⟨⟩");
        for (const char* name : {"exp", "log", "ln", "max", "min", "sin", "cos", "tanh", "arg"})
            symbols[name] = QString("{%1}").arg(name);
        return symbols;
    }();
    return table;
}

/// A piece of an equation, in the notation of Math.h.
struct MathPart {
    QString text;
    bool isFraction = false; ///< It ends in a fraction, whose exponent could be taken for that of the numerator.
    bool isSingle = true;    ///< It is one symbol, number or root.
    QString scripts;         ///< The kinds that it has.
    QString inBrackets() const { return "{(" + text + ")}"; }
};

class LatexReader {
public:
    explicit LatexReader(QString source) : m_source(std::move(source)) {}

    MathPart row(bool isGroup)
    {
        QList<MathPart> parts;
        while (skipSpaces() && m_source[m_at] != '}') {
            if (m_source[m_at] == '^' || m_source[m_at] == '_' || (m_source[m_at] == '\'' && !parts.isEmpty()))
                parts << withScript(parts.isEmpty() ? MathPart{"{}"} : parts.takeLast());
            else if (const MathPart part = atom(); !part.text.isEmpty())
                parts << part;
        }
        if (isGroup != (m_at++ < m_source.size()))
            refuseEquation("The equation's braces do not match.");

        MathPart whole;
        QStringList texts;
        for (const MathPart& part : parts)
            texts << part.text;
        whole.isFraction = !parts.isEmpty() && parts.back().isFraction;
        // Spaces part letters, but after a comma they would part the thousands.
        static const QRegularExpression withinNumber(R"((?<=[\d,]) (?=\d))");
        static const QRegularExpression number(R"(^[\d,. ]+$)");
        whole.text = texts.join(' ').remove(withinNumber);
        whole.isSingle = (parts.size() == 1 && parts[0].isSingle) || whole.text.contains(number);
        return whole;
    }

private:
    MathPart withScript(MathPart base)
    {
        const QChar script = m_source[m_at++];
        if (script != '\'' && base.scripts.contains(script))
            refuseEquation("The equation has a double superscript or subscript. Group it with braces.");
        if (base.isFraction)
            base = {base.inBrackets()};
        // A prime and an exponent, or two primes, would be drawn in the same place.
        if (script != '_' && (base.scripts.contains('\'') || base.scripts.contains('^')))
            base.text = '{' + base.text + '}';
        base.scripts += script;
        base.text += script == '\'' ? QString(u'′') : script + ('{' + atom().text + '}');
        return base;
    }

    MathPart fraction()
    {
        const MathPart above = atom();
        const MathPart below = atom();
        return {QString("{%1{%2}{%3}}").arg(QChar(fractionSlash), above.text, below.text), true, false};
    }

    /// A root of another degree is written as a power.
    MathPart root()
    {
        if (!skipSpaces() || m_source[m_at] != '[')
            return {"{√{" + atom().text + "}}"};
        const qsizetype end = m_source.indexOf(']', m_at);
        if (end < 0)
            refuseEquation("The degree of a root has no closing bracket in the equation.");
        const MathPart degree = LatexReader(m_source.mid(m_at + 1, end - m_at - 1)).row(false);
        m_at = end + 1;
        const QString power =
            atom().inBrackets() + "^{1/" + (degree.isSingle ? degree.text : degree.inBrackets()) + '}';
        const bool hasScript = skipSpaces() && QStringView(u"^'").contains(m_source[m_at]);
        return {hasScript ? MathPart{power}.inBrackets() : '{' + power + '}'};
    }

    bool skipSpaces()
    {
        while (m_at < m_source.size() && m_source[m_at].isSpace())
            ++m_at;
        return m_at < m_source.size();
    }

    MathPart atom()
    {
        if (!skipSpaces() || QStringView(u"}^_").contains(m_source[m_at]))
            refuseEquation("Something is missing after a command, ^ or _ in the equation.");
        const QChar first = m_source[m_at++];
        if (first == '{') {
            MathPart group = row(true);
            group.text = '{' + group.text + '}';
            return group;
        }
        if (first == '\\')
            return command();
        if (first.isSurrogate() || !first.isPrint() || first.isMark() || first == fractionSlash ||
            QStringView(u"$&#√").contains(first))
            refuseEquation("The equation has a character that cannot be set. Use LaTeX's name for it.");
        return {first == '-' ? QChar(u'−') : first == '*' ? QChar(u'∗') : first};
    }

    MathPart command()
    {
        static const QRegularExpression pattern("^(?:[A-Za-z]+|.)");
        const QString name = pattern.match(m_source.mid(m_at)).captured();
        m_at += name.size();
        if (name == "sqrt")
            return root();
        if (name == "frac" || name == "dfrac" || name == "tfrac")
            return fraction();
        static const QHash<QString, char16_t> accents{{"hat", 0x302},       {"widehat", 0x302}, {"tilde", 0x303},
                                                      {"widetilde", 0x303}, {"bar", 0x304},     {"overline", 0x304},
                                                      {"dot", 0x307},       {"ddot", 0x308},    {"vec", 0x20D7}};
        if (accents.contains(name))
            return {QString("{%1{%2}}").arg(QChar(accents[name]), atom().text)};
        if ((name == "left" || name == "right") && skipSpaces() && m_source[m_at] == '.')
            ++m_at;
        if (name == "mathbf" || name == "boldsymbol") {
            MathPart bold = atom();
            bold.text.replace(QRegularExpression("([A-Za-z])"), R"(*\1)");
            return bold;
        }
        if (const QString letter = name + m_source.mid(m_at, 3); letter == "mathbb{R}" || letter == "mathcal{L}") {
            m_at += 3;
            return {name == "mathbb" ? "ℝ" : "ℒ"};
        }
        if (name == "text" || name == "mathrm" || name == "operatorname") {
            const qsizetype start = m_at;
            MathPart letters = atom();
            static const QRegularExpression words(R"(^\{[A-Za-z ]*\}$)");
            const QString typed = m_source.mid(start, m_at - start).trimmed();
            letters.isSingle |= typed.contains(words);
            letters.text = typed.contains(words) ? QString(typed).replace(' ', '~') : letters.text.remove(' ');
            return letters;
        }
        if (!latexSymbols().contains(name))
            refuseEquation(QString("The equation's \\%1 is not among the commands that Vitrine sets.").arg(name));
        return {latexSymbols()[name]};
    }

    QString m_source;
    qsizetype m_at = 0;
};

} // namespace

QString equationFromLatex(const QString& latex)
{
    if (latex.size() > longestEquation)
        refuseEquation(QString("An equation has at most %1 characters.").arg(longestEquation));
    static const QRegularExpression delimiters(R"(^\s*\$+|\$+\s*$)");
    return LatexReader(QString(latex).remove(delimiters)).row(false).text;
}

} // namespace vitrine
