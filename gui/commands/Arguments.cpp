#include "gui/commands/Arguments.h"

#include "gui/io/PhotoReader.h"
#include "gui/io/Text.h"

namespace vitrine {

Arguments::Arguments(const Command& command, const QStringList& words) : m_command(command), m_options(command.options)
{
    std::vector<const Field*> taken;
    for (const Field& field : fields())
        if (std::ranges::count(command.groups, field.group) > 0) {
            m_options.emplace_back(field.name, field.help, field.valueName);
            taken.push_back(&field);
        }
    m_options.emplace_back("threads", "How many threads to use (default: all cores).", "N");
    m_options.emplace_back(QStringList{"h", "help"}, "Show this help.");
    m_parser.addOptions(m_options);
    if (!m_parser.parse(QStringList{"vitrine"} + words))
        refuse(m_parser.errorText());
    std::ranges::copy_if(taken, std::back_inserter(m_given), [&](const Field* field) { return has(field->name); });
}

int Arguments::count(const QString& flag, int otherwise, int highest) const
{
    return has(flag) ? parseCount(flag, value(flag), 1, highest) : otherwise;
}

QStringList Arguments::photos() const
{
    if (operands().isEmpty())
        refuse("No photo was named.");
    return expandFolders(operands());
}

QString Arguments::folder() const
{
    if (operands().size() != 1)
        refuse("Name one folder, with a subfolder for each class.");
    return operands()[0];
}

QString Arguments::output() const
{
    if (value("o").isEmpty())
        refuse("Name the output with -o.");
    return value("o");
}

Scene Arguments::scene(Scene base) const
{
    if (std::ranges::count(m_given, "shuffle-block", &Field::name) > 0 && !has("shuffle"))
        refuse("--shuffle-block has no effect without --shuffle.");
    for (const Field* field : m_given)
        field->set(base, field->isSwitch()     ? "true"
                         : field->isRepeatable ? m_parser.values(field->name).join('\n')
                                               : value(field->name));
    return base;
}

QString Arguments::help() const
{
    QString text =
        QString("Usage: vitrine %1 %2\n\n%3\n\nFlags:").arg(m_command.name, m_command.operands, m_command.summary);
    for (const QCommandLineOption& option : m_options) {
        QStringList names = option.names();
        for (QString& name : names)
            name.prepend(name.size() == 1 ? "-" : "--");
        const QString usage = "\n  " + names.join(", ") + ' ' + option.valueName();
        constexpr int column = 28;
        text += (usage.size() < column ? usage.leftJustified(column) : usage + QString('\n').leftJustified(column)) +
                option.description();
    }
    return text;
}

void Arguments::refuse(const QString& cause) const
{
    throw makeError(Error::Code::Usage, {}, cause, QString("See “vitrine %1 --help”.").arg(m_command.name));
}

} // namespace vitrine
