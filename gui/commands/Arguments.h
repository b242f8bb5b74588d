#pragma once

#include "gui/engine/Fields.h"

#include <QCommandLineParser>

namespace vitrine {

class Arguments;

struct Command {
    QString name;
    QString operands; ///< As the help shows them.
    QString summary;
    std::vector<Field::Group> groups; ///< The Scene's fields that it takes as flags.
    QList<QCommandLineOption> options;
    int (*run)(const Arguments&);
};

/// One command's words, parsed. Mistakes throw Error::Code::Usage.
class Arguments {
public:
    Arguments(const Command& command, const QStringList& words);

    bool has(const QString& flag) const { return m_parser.isSet(flag); }
    QString value(const QString& flag) const { return m_parser.value(flag); }
    int count(const QString& flag, int otherwise, int highest) const;
    QStringList operands() const { return m_parser.positionalArguments(); }
    /// At least one, with folders expanded.
    QStringList photos() const;
    /// The only operand.
    QString folder() const;
    QString output() const;

    /// The fields that were given.
    const std::vector<const Field*>& given() const { return m_given; }
    /// `base` with those fields set.
    Scene scene(Scene base = {}) const;

    QString help() const;
    [[noreturn]] void refuse(const QString& cause) const;

private:
    const Command& m_command;
    QList<QCommandLineOption> m_options;
    QCommandLineParser m_parser;
    std::vector<const Field*> m_given;
};

} // namespace vitrine
