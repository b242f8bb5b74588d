#include "gui/commands/Arguments.h"

#include "gui/engine/teaching/ClassesFile.h"
#include "gui/io/FileNames.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"
#include "gui/scene/WordText.h"

namespace vitrine {

Arguments::Arguments(const Command& command, const QStringList& words) : m_command(command), m_options(command.options)
{
    for (const Setting& each : command.settings)
        m_options.emplace_back(each.flag, each.help, each.valueName);
    m_options.emplace_back("threads", "How many threads to use (default: all cores).", "N");
    m_options.emplace_back(QStringList{"h", "help"}, "Show this help.");
    m_parser.addOptions(m_options);
    if (!m_parser.parse(QStringList{"vitrine"} + words))
        refuse(m_parser.errorText());
    for (const QString& word : m_parser.positionalArguments()) {
        if (isWindows && word.contains('"'))
            throw makeError(Error::Code::Usage, word, "A backslash before a closing quote has joined several words.",
                            "Leave out the backslash at the end of the folder's name.");
        m_operands += isWindows ? expandWildcards(word) : QStringList{word}; // Windows' shells expand no wildcards.
    }
    std::ranges::copy_if(command.settings, std::back_inserter(m_given),
                         [&](const Setting& each) { return has(each.flag); });
}

int Arguments::count(const QString& flag, int otherwise, int highest) const
{
    return has(flag) ? parseCount(flag, value(flag), 1, highest) : otherwise;
}

QStringList Arguments::photos() const
{
    if (operands().isEmpty())
        refuse("No photo was named.");
    if (std::ranges::any_of(sourcesOf(operands()), &Source::isCamera))
        refuse("Only the window turns the camera on.");
    return expandFolders(operands());
}

QString Arguments::folder() const
{
    if (operands().size() != 1)
        refuse("Name one folder or zip of labelled photos.");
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
    if (has(setting::classes)) { // They bring the settings that they were taught with, and flags then win.
        try {
            base.run = asTaught(base.run, readClasses(value(setting::classes.flag)).settings);
        } catch (const Error&) { // It is reported when the classes are loaded.
        }
    }
    if (contains(m_given, setting::words)) // Joined into one text, an empty word would pass for none.
        checkWords(m_parser.values(setting::words.flag), "--word");
    for (const Setting& each : m_given)
        each.set(base, each.isSwitch()     ? "true"
                       : each.isRepeatable ? m_parser.values(each.flag).join('\n')
                                           : value(each.flag));
    if (const Experiments& experiments = base.run.experiments; experiments.shuffleBlock > 1 && !experiments.shuffleSeed)
        refuse("--shuffle-block has no effect without --shuffle.");
    if (has(setting::pasteRegion) && base.run.pastedPhoto.isEmpty())
        refuse("--paste-region has no effect without --paste.");
    if (has(setting::frame) && std::ranges::none_of(sourcesOf(operands() + base.fileNames()), &Source::isVideo) &&
        std::ranges::none_of(operands(), [](const QString& path) { return framesInPhoto(path) > 1; }))
        refuse("Only a video, or a DICOM or TIFF file of several pictures, has a --frame.");
    return base;
}

Warnings Arguments::warnings() const
{
    Warnings warnings;
    for (const QCommandLineOption& option : m_options) {
        if (option.valueName().isEmpty()) // Newer versions of Qt complain if a switch is asked for its values.
            continue;
        const QString flag = option.names().back();
        const QStringList values = m_parser.values(option);
        const bool isRepeatable =
            std::ranges::any_of(m_given, [&](const Setting& each) { return each.flag == flag && each.isRepeatable; });
        if (values.size() > 1 && !isRepeatable)
            warnings.push_back({{},
                                QString("--%1 takes one value and was given %2 times. The last, “%3”, is used.")
                                    .arg(flag, QString::number(values.size()), values.back())
                                    .toStdString(),
                                "Give it once."});
    }
    return warnings;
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
