// Under Wine, this runs the Linux program that it is named after. Wine can start one, but can neither wait for it nor
// give it a pipe, so the results come back in files. Paths must be on the drive Z, which is Linux's root.

#include <QCoreApplication>
#include <QDir>
#include <QProcessEnvironment>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QThread>

#include <cstdio>
#include <fcntl.h>
#include <io.h>
#include <process.h>

namespace {

QString forShell(QString word)
{
    return '\'' + word.replace("Z:/", "/").replace("'", R"('\'')") + '\'';
}

QByteArray bytesOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QFileInfo self(QCoreApplication::applicationFilePath());
    const QTemporaryDir folder;
    QStringList script{"cd", forShell(QDir::currentPath()), "&& env -i",
                       forShell("PATH=" + self.path() + "/bin:/usr/bin")};
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const QRegularExpression passed("^(HF_.*|XDG_.*|LANG|LC_.*|FONTCONFIG_FILE|TMPDIR|WINE(DEBUG|PREFIX)|[A-Z])$");
    for (const QString& name : environment.keys().filter(passed))
        script << forShell(name + '=' + environment.value(name));
    script << self.baseName();
    for (const QString& word : QCoreApplication::arguments().sliced(1))
        script << forShell(word);
    const QString place = forShell(folder.path());
    script << QString("</dev/null >%1/1 2>%1/2; echo $? >%1/status").arg(place);
    if (QFile file(folder.filePath("script"));
        !file.open(QIODevice::WriteOnly) || file.write(script.join(' ').toUtf8()) < 0)
        return 127;

    _spawnl(_P_NOWAIT, "Z:/bin/sh", "sh", qPrintable(folder.filePath("script").sliced(2)), nullptr);
    QByteArray status;
    while (!(status = bytesOf(folder.filePath("status"))).endsWith('\n'))
        QThread::msleep(5);
    for (FILE* stream : {stdout, stderr}) {
        const QByteArray bytes = bytesOf(folder.filePath(QString::number(_fileno(stream))));
        _setmode(_fileno(stream), _O_BINARY);
        std::fwrite(bytes.constData(), 1, bytes.size(), stream);
    }
    return status.trimmed().toInt();
}
