#include "gui/io/SafeFile.h"

#include "gui/io/FileNames.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace vitrine {
namespace {

// The system's numbers for the reasons of a failed write.
#ifdef Q_OS_WIN
constexpr std::array diskFull{39, 112, 1295}; // ERROR_HANDLE_DISK_FULL, ERROR_DISK_FULL, ERROR_DISK_QUOTA_EXCEEDED
constexpr std::array tooLarge{223};           // ERROR_FILE_TOO_LARGE
constexpr std::array readOnly{5, 19};         // ERROR_ACCESS_DENIED, ERROR_WRITE_PROTECT
#else
constexpr std::array diskFull{ENOSPC, EDQUOT};
constexpr std::array tooLarge{EFBIG};
constexpr std::array readOnly{EACCES, EPERM, EROFS};
#endif

// By default, a write past the file-size limit kills the process instead of failing.
void surviveFileSizeLimit()
{
#ifdef SIGXFSZ
    [[maybe_unused]] static const auto previous = std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void checkDestination(const QString& path)
{
    const QFileInfo target(literalPath(path));
    if (target.isDir())
        throw makeError(Error::Code::Write, path, "This is a folder.", "Give the name of a file.");
    // Windows would take "a:b.png" for a file on the drive A, and "ab:c.png" for a hidden stream of the file "ab".
    if (isWindows && (windowsName(target.fileName()) != target.fileName() || target.path().endsWith(':')))
        throw makeError(Error::Code::Write, path, "Windows does not allow this name.",
                        R"(Avoid < > : " | ? *, a dot at the end, and names such as CON, NUL and COM1.)");
    // Saving renames a new file over the old one, which would destroy a device or a pipe.
    if (target.exists() && !target.isFile())
        throw makeError(Error::Code::Write, path, "This is not an ordinary file.", "Give the name of a file.");
    if (target.exists() && !target.isWritable())
        throw makeError(Error::Code::Write, path, "The file is read-only.", "Choose another name.");
    if (!target.dir().exists())
        throw makeError(Error::Code::Write, path, "The folder " + target.path() + " does not exist.",
                        "Create it, or choose another folder.");
}

} // namespace

QString literalPath(const QString& path)
{
    return path.startsWith(':') && !path.startsWith(":/") ? "./" + path : path;
}

Error writeError(const QFileDevice& file)
{
    // Qt keeps the system's text for an error, but not its number.
    const auto is = [&](const auto& numbers) {
        return std::ranges::any_of(numbers, [&](int number) { return file.errorString() == qt_error_string(number); });
    };
    const auto error = [&](const QString& cause, const QString& remedy) {
        return makeError(Error::Code::Write, file.fileName(), cause, remedy);
    };
    if (is(diskFull))
        return error("The disk is full.", "Free some space, or use another disk.");
    if (is(tooLarge))
        return error("The file would pass the file-size limit.", "Raise the limit (ulimit -f), or use another disk.");
    if (isWindows && file.error() == QFile::RenameError) // Windows does not replace a file that is open.
        return error("The file is open in another program.", "Close it there, or choose another name.");
    if (is(readOnly))
        return error("The folder is read-only.", "Choose a folder that you may write to.");
    return error("The file cannot be written (" + file.errorString() + ").", "Choose another name or folder.");
}

void writeAll(QFileDevice& file, QByteArrayView bytes)
{
    surviveFileSizeLimit();
    // A short write carries no reason. The attempt to write the rest does.
    while (!bytes.isEmpty()) {
        const qint64 written = file.write(bytes.data(), bytes.size());
        if (written <= 0)
            throw writeError(file);
        bytes = bytes.sliced(written);
    }
    // QSaveFile::commit() overlooks a failure of its own last flush, and would keep a truncated file.
    if (!file.flush())
        throw writeError(file);
}

void writeFile(const QString& path, QByteArrayView bytes)
{
    writeFile(path, [bytes](const ByteSink& sink) { sink(bytes); });
}

void writeFile(const QString& path, const std::function<void(const ByteSink&)>& produce)
{
    checkDestination(path);
    QSaveFile file(literalPath(path));
    // Qt loses the reason when it is its own buffer that is written short.
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        throw writeError(file);
    produce([&file](QByteArrayView bytes) { writeAll(file, bytes); });
    if (!file.commit())
        throw writeError(file);
}

void openToRead(QFile& file, Error::Code code)
{
    const QString path = file.fileName();
    file.setFileName(literalPath(path));
    const QFileInfo info(file.fileName());
    if (!info.exists() && path.contains(QChar::ReplacementCharacter))
        throw makeError(code, path, "Its name is not in UTF-8, as can happen in old zip archives.", "Rename it.");
    if (!info.exists())
        throw makeError(code, path, "There is no such file.", "Check its name and folder.");
    if (info.isDir())
        throw makeError(code, path, "This is a folder.", "Choose a file.");
    // Opening a pipe could block for ever.
    if (!info.isFile())
        throw makeError(code, path, "This is not an ordinary file.", "Save its content to a file first.");
    if (!file.open(QIODevice::ReadOnly))
        throw makeError(code, path, "The file cannot be opened (" + file.errorString() + ").",
                        "Check that you may read it.");
}

QByteArray readFile(const QString& path, qint64 limit)
{
    QFile file(path);
    openToRead(file, Error::Code::Read);
    if (file.size() > limit)
        throw makeError(Error::Code::Limit, path,
                        "The file holds " + sizeText(file.size()) + ", and the limit is " + sizeText(limit) + ".",
                        "Check that it is the right file.");
    QByteArray bytes = file.readAll();
    if (file.error() != QFile::NoError)
        throw makeError(Error::Code::Read, path, "The file cannot be read (" + file.errorString() + ").",
                        "Check the disk that holds it.");
    return bytes;
}

} // namespace vitrine
