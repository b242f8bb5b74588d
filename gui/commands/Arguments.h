#pragma once

#include "core/base/Warning.h"
#include "gui/scene/Setting.h"

#include <QCommandLineParser>

namespace vitrine {

class Arguments;

struct Command {
    QString name;
    QString operands; ///< The help shows this text for the operands.
    QString summary;
    SettingList settings; ///< The command takes these settings as flags.
    QList<QCommandLineOption> options;
    int (*run)(const Arguments&);
};

/// One command's words, parsed. Mistakes throw Error::Code::Usage.
class Arguments {
public:
    Arguments(const Command& command, const QStringList& words);

    bool has(const QString& flag) const { return m_parser.isSet(flag); }
    bool has(const Setting& setting) const { return contains(m_given, setting); }
    QString value(const QString& flag) const { return m_parser.value(flag); }
    int count(const QString& flag, int otherwise, int highest) const;
    const QStringList& operands() const { return m_operands; }
    /// Returns at least one photo, with folders expanded.
    QStringList photos() const;
    /// The only operand.
    QString folder() const;
    QString output() const;

    /// The settings that were given.
    const SettingList& given() const { return m_given; }
    /// `base` with those settings.
    Scene scene(Scene base = {}) const;

    /// Warns of flags that take one value and were given several.
    Warnings warnings() const;
    QString help() const;
    [[noreturn]] void refuse(const QString& cause) const;

private:
    const Command& m_command;
    QList<QCommandLineOption> m_options;
    QCommandLineParser m_parser;
    QStringList m_operands;
    SettingList m_given;
};

} // namespace vitrine
