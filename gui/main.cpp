#include "core/base/Parallel.h"
#include "gui/commands/Asking.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/Interruption.h"
#include "gui/commands/Process.h"
#include "gui/draw/MemoryCap.h"
#include "gui/engine/jobs/JobRunner.h"
#include "gui/io/FileNames.h"
#include "gui/scene/Text.h"
#include "gui/views/View.h"
#include "gui/window/shell/MainWindow.h"

#include <QApplication>
#include <QFileInfo>
#include <QLoggingCategory>

#include <iostream>

using namespace vitrine;

namespace {

/// As it was started. Newer versions of Qt find the program's folder by it.
char* programName = nullptr;

/// Qt takes flags of its own out of what it is given, so it is given none.
template <typename Application>
int withApplication(const std::function<int()>& work)
{
    // What concerns the user is an Error.
    QLoggingCategory::setFilterRules(
        "default.warning=false\nqt.gui.*=false\nqt.imageformats.*=false\nqt.qpa.windows=false");
    prepareForMemoryCap();
    int count = 1;
    std::array<char*, 2> words{programName, nullptr};
    const Application application(count, words.data());
    QCoreApplication::setOrganizationName("vitrine");
    QCoreApplication::setApplicationName("vitrine");
    QCoreApplication::setApplicationVersion(VITRINE_VERSION);
    return work();
}

int openWindow(const Arguments& arguments)
{
    if (const QString view = arguments.scene().figure.view; !view.isEmpty())
        viewNamed(view);
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw Error(Error::Code::Read, {}, "There is no display for the window.",
                    "The commands need none: see “vitrine --help”.");
#endif
    return withApplication<QApplication>([&] {
        const Interruption interruption;
        MainWindow window;
        const std::stop_callback onSignal(Interruption::token(), [&window] {
            const auto leave = [&window] {
                window.keepForNextStart();
                QApplication::exit();
            };
            QMetaObject::invokeMethod(&window, leave, Qt::QueuedConnection);
        });
        window.start(arguments.operands(), [&](const Scene& saved) { return arguments.scene(saved); });
        window.show();
        return QApplication::exec();
    });
}

const std::vector<const Command*>& commands()
{
    static const Command open{"open",
                              "[IMAGE... | LESSON]",
                              "Open the window. The word “open” may be left out.",
                              settingsIn({Setting::Group::Run, Setting::Group::Experiment, Setting::Group::Figure}),
                              {},
                              openWindow};
    static const std::vector<const Command*> table{
        &open,           &classifyCommand(), &exportCommand(),       &collectCommand(),
        &traceCommand(), &headsCommand(),    &faithfulnessCommand(), &teachCommand(),
        &trainCommand(), &evaluateCommand(), &evidenceCommand(),     &modelsCommand(),
        &benchCommand()};
    return table;
}

void printOverview()
{
    printLine("Vitrine puts a Vision Transformer under glass.\n\nUsage:");
    for (const Command* command : commands())
        printLine(QString("  vitrine %1 %2\n      %3")
                      .arg(command->name, command->operands, command->summary.section('\n', 0, 0)));
    printLine("  vitrine COMMAND --help\n  vitrine --version\n\n"
              "An IMAGE is a photo, a folder of photos, or sample:chelsea (also coffee, rocket, astronaut, camera).\n"
              "Layers, heads, rows and columns count from 1.");
}

int run(QStringList words)
{
    const QString first = words.value(0);
    if (first == "--help" || first == "-h" || first == "help" || (isWindows && first == "/?")) {
        printOverview();
        return 0;
    }
    if (first == "--version") {
        printLine("vitrine " VITRINE_VERSION);
        return 0;
    }

    const Command* command = commands()[0];
    if (const auto named = std::ranges::find(commands(), first, &Command::name); named != commands().end()) {
        command = *named;
        words.removeFirst();
    } else if (!first.isEmpty() && std::ranges::all_of(first, [](QChar c) { return c.isLower(); }) &&
               !QFileInfo::exists(first)) {
        throw makeError(Error::Code::Usage, first, "This is neither a command nor a file.", "See “vitrine --help”.");
    }

    const Arguments arguments(*command, words);
    if (arguments.has("help")) {
        printLine(arguments.help());
        return 0;
    }
    printWarnings(arguments.warnings());
    setThreadCount(arguments.count("threads", threadCount(), 1024));
    // FreeType draws the same letters as on Linux. Qt's offscreen plugin would find none of Windows' fonts.
    if (isWindows && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "windows:fontengine=freetype:darkmode=2");
    if (command->run == openWindow)
        return openWindow(arguments);

    if (!isWindows)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");

    const int status = withApplication<QGuiApplication>([&] {
        try {
            return command->run(arguments);
        } catch (const Error& error) {
            if (error.questions().empty())
                throw;
            printQuestions(error, *command, arguments, QStringList{command->name} + words);
            return 2;
        }
    });
    printRepeatedWarnings();
    if (!std::cout)
        throw Error(Error::Code::Write, "standard output", "The results could not be written.",
                    "Check that the disk has room.");
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    prepareProcess();
    programName = argv[0];
    try {
        return run(commandWords(argc, argv));
    } catch (...) {
        const Error error = currentError();
        printError(error);
        return error.code() == Error::Code::Usage ? 2 : 1;
    }
}
