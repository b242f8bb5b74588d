#include "gui/views/text/Latex.h"

#include "gui/io/Text.h"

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

class LatexReader {
public:
    explicit LatexReader(QString source) : m_source(std::move(source)) {}

    QString row(bool isGroup)
    {
        QStringList parts;
        while (skipSpaces() && m_source[m_at] != '}') {
            if (m_source[m_at] == '^' || m_source[m_at] == '_') {
                const QChar script = m_source[m_at++];
                const QString base = parts.isEmpty() ? "{}" : parts.takeLast();
                parts << base + script + '{' + atom() + '}';
            } else if (m_source[m_at] == '\'' && !parts.isEmpty()) {
                ++m_at;
                parts.back() += u'′';
            } else {
                parts << atom();
            }
        }
        if (isGroup != (m_at++ < m_source.size()))
            refuseEquation("The equation's braces do not match.");
        // Spaces part letters, but after a comma they would part the thousands.
        static const QRegularExpression withinNumber(R"((?<=[\d,]) (?=\d))");
        return parts.join(' ').remove(withinNumber);
    }

private:
    bool skipSpaces()
    {
        while (m_at < m_source.size() && m_source[m_at].isSpace())
            ++m_at;
        return m_at < m_source.size();
    }

    QString atom()
    {
        if (!skipSpaces() || QStringView(u"}^_").contains(m_source[m_at]))
            refuseEquation("Something is missing after a command, ^ or _ in the equation.");
        const QChar first = m_source[m_at++];
        if (first == '{')
            return '{' + row(true) + '}';
        if (first == '\\')
            return command();
        if (first.isSurrogate() || !first.isPrint() || QStringView(u"$&#√").contains(first))
            refuseEquation("The equation has a character that cannot be set. Use LaTeX's name for it.");
        return first == '-' ? u'−' : first == '*' ? u'∗' : first;
    }

    QString command()
    {
        static const QRegularExpression pattern("^(?:[A-Za-z]+|.)");
        const QString name = pattern.match(m_source.mid(m_at)).captured();
        m_at += name.size();
        if (name == "sqrt")
            return "{√{" + atom() + "}}";
        if (name == "frac") {
            static const QRegularExpression sum("[+−/]");
            static const QRegularExpression product(R"([^\d\s]\s|\s[^\d\s])");
            const QString above = atom();
            const QString below = atom();
            return '{' + (above.contains(sum) ? '(' + above + ')' : above) + "~/~" +
                   (below.contains(product) ? '(' + below + ')' : below) + '}';
        }
        if (name == "mathbf" || name == "boldsymbol")
            return atom().replace(QRegularExpression("([A-Za-z])"), R"(*\1)");
        if (name == "mathbb" && m_source.mid(m_at, 3) == "{R}") {
            m_at += 3;
            return "ℝ";
        }
        if (name == "text" || name == "mathrm" || name == "operatorname") {
            const qsizetype start = m_at;
            const QString letters = atom();
            static const QRegularExpression words(R"(^\{[A-Za-z ]*\}$)");
            const QString typed = m_source.mid(start, m_at - start).trimmed();
            return typed.contains(words) ? QString(typed).replace(' ', '~') : QString(letters).remove(' ');
        }
        if (!latexSymbols().contains(name))
            refuseEquation(QString("The equation's \\%1 is not among the commands that Vitrine sets.").arg(name));
        return latexSymbols()[name];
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
    return LatexReader(QString(latex).remove(delimiters)).row(false);
}

} // namespace vitrine
