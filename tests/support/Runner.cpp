#include "tests/support/Runner.h"

#include <QApplication>
#include <QTemporaryDir>

#include <QFileInfo>
#include <iostream>
#include <map>
#include <memory>

namespace vitrine::test {
namespace {

std::map<std::string, QObject* (*)()>& registry()
{
    static std::map<std::string, QObject* (*)()> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, QObject* (*create)()) noexcept
{
    return registry().emplace(name, create).second;
}

QString fixture(const QString& name)
{
    return QFileInfo(qEnvironmentVariable("VITRINE_FIXTURES", VITRINE_FIXTURES)).absoluteFilePath() + '/' + name;
}

} // namespace vitrine::test

int main(int argc, char** argv)
{
    const auto& tests = vitrine::test::registry();
    const auto chosen = argc > 1 ? tests.find(argv[1]) : tests.end();
    if (chosen == tests.end()) {
        std::cerr << "Name one of these tests:\n";
        for (const auto& test : tests)
            std::cerr << "  " << test.first << '\n';
        return 2;
    }

    // Tests never see the user's settings, models or display, and start offline.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HF_HOME"})
        qputenv(name, home.path().toLocal8Bit());
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN",
                             "HF_TOKEN_PATH", "TRANSFORMERS_OFFLINE", "QT_QPA_PLATFORMTHEME"})
        qunsetenv(name);
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("QT_FORCE_STDERR_LOGGING", "1"); // On Windows, results would otherwise go only to a debugger.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toLocal8Bit());
    // A test that needs several screens describes them in a file of its name.
    const QString screens = vitrine::test::fixture(QString("screens/%1.json").arg(argv[1]))
                                .section(':', -1); // A colon would end the option.
    qputenv("QT_QPA_PLATFORM",
            "offscreen" + (QFile::exists(screens) ? ":configfile=" + screens.toLocal8Bit() : QByteArray()));

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("vitrine");
    QApplication::setApplicationName("vitrine");
    const std::unique_ptr<QObject> test(chosen->second());
    try {
        return QTest::qExec(test.get(), argc - 1, argv + 1);
    } catch (const std::exception& error) {
        std::cerr << "The exception said: " << error.what() << '\n';
        return 1;
    }
}
