#pragma once

#include "tests/support/Programs.h"
#include "tests/support/Runner.h"

#include <QDir>
#include <QJsonDocument>
#include <QTemporaryDir>

namespace vitrine::test {

/// Runs the real program in a temporary folder.
class CommandShell {
public:
    struct Outcome {
        int status;
        QString out;
        QString err;

        QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
    };

    /// A line for the shell, in which $P is the fixture photo and $M the fixture ViT. There is no display.
    Outcome shell(const QString& line) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH",
                           QFileInfo(VITRINE_PROGRAM).path() + QDir::listSeparator() + environment.value("PATH"));
        environment.insert("P", fixture("models/photo.png"));
        environment.insert("M", fixture("models/vit"));
        for (const char* name : {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"})
            environment.remove(name);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(m_folder.path());
        process.start(tool("sh"), {"-c", "set -f; IFS=; " + line});
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::CrashExit ? -1 : process.exitCode(), process.readAllStandardOutput(),
                process.readAllStandardError()};
    }

    QString inFolder(const QString& name) const { return m_folder.filePath(name); }

private:
    QTemporaryDir m_folder;
};

} // namespace vitrine::test
