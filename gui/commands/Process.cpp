#include "gui/commands/Process.h"

#ifdef Q_OS_WIN
#include <QStringDecoder>

#include <fcntl.h>
#include <io.h>
#include <iostream>
#include <windows.h>

#include <shellapi.h>
#include <winternl.h>
#else
#include <unistd.h>
#endif

namespace vitrine {

#ifdef Q_OS_WIN

namespace {

/// Writes UTF-8 to a console, whatever its code page is, and leaves that code page alone.
class ConsoleBuffer final : public std::streambuf {
public:
    explicit ConsoleBuffer(HANDLE console) : m_console(console) {}

private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override
    {
        const QString text = m_decoder(QByteArrayView(bytes, count));
        DWORD written = 0;
        return WriteConsoleW(m_console, text.utf16(), DWORD(text.size()), &written, nullptr) ? count : 0;
    }

    int_type overflow(int_type letter) override
    {
        const char byte = char(letter);
        return letter == traits_type::eof() || xsputn(&byte, 1) == 1 ? 0 : traits_type::eof();
    }

    HANDLE m_console;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
};

void prepareStream(std::ostream& stream, DWORD which, int descriptor)
{
    const HANDLE handle = GetStdHandle(which);
    if (DWORD mode = 0; GetConsoleMode(handle, &mode)) {
        SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        stream.rdbuf(new ConsoleBuffer(handle)); // The stream uses it until the process ends.
    } else {
        _setmode(descriptor, _O_BINARY); // A file or a pipe gets the same bytes as on other systems.
    }
}

} // namespace

void prepareProcess()
{
    prepareStream(std::cout, STD_OUTPUT_HANDLE, 1);
    prepareStream(std::cerr, STD_ERROR_HANDLE, 2);
    // Windows heeds the manifest's longPathAware only if an administrator has allowed it. It then sets this bit,
    // IsLongPathAwareProcess, which Go's runtime also sets for itself. Qt needs neither, but the core and libzip do.
    NtCurrentTeb()->ProcessEnvironmentBlock->Reserved2[0] |= 0x80;
}

QStringList commandWords(int count, char** /*arguments*/)
{
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(CommandLineToArgvW(GetCommandLineW(), &count),
                                                               LocalFree);
    QStringList words;
    for (int i = 1; i < count; ++i)
        words << QString::fromWCharArray(wide.get()[i]);
    return words;
}

bool hasTerminal()
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

#else

void prepareProcess() {}

QStringList commandWords(int count, char** arguments)
{
    QStringList words;
    for (int i = 1; i < count; ++i)
        words << QString::fromLocal8Bit(arguments[i]);
    return words;
}

bool hasTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

#endif

} // namespace vitrine
