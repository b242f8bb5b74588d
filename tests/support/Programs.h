#pragma once

#include "gui/io/FileNames.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>

namespace vitrine::test {

/// How to start a program that the tests use. Under Wine, a stand-in from tests/wine runs Linux's own.
inline QString tool(const QString& name)
{
    const QString standIn = QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath() + "/wine"});
    return standIn.isEmpty() ? name : standIn;
}

/// What a tool prints.
inline QByteArray outputOf(const QString& name, const QStringList& arguments)
{
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start(tool(name), arguments);
    process.waitForFinished(-1);
    return process.readAllStandardOutput();
}

} // namespace vitrine::test
