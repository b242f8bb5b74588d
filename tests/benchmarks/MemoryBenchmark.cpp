// Prints the window's resident memory while it opens models in turn, and then shows every photo of a folder. Linux
// only. Usage: memory_benchmark PHOTO_FOLDER MODEL...

#include "gui/io/photos/PhotoReader.h"
#include "gui/window/shell/MainWindow.h"

#include <QApplication>
#include <QFile>
#include <QTemporaryDir>

#include <iostream>

using namespace vitrine;

int main(int argc, char** argv)
{
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments().mid(1);
    if (arguments.size() < 2) {
        std::cerr << "Usage: memory_benchmark PHOTO_FOLDER MODEL...\n";
        return 2;
    }

    MainWindow window;
    window.show();
    qint64 most = 0;
    const auto settle = [&] {
        while (!window.isSettled())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QFile file("/proc/self/status");
        const QByteArray status = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        most = std::max(most, status.mid(status.indexOf("VmRSS:") + 6).simplified().split(' ')[0].toLongLong() * 1024);
    };
    const auto report = [&](const char* what) {
        const auto run = window.session().rendered().run;
        const auto model = run ? qint64(run->model->bytes()) : 0;
        std::cout << what << ": at most " << (std::exchange(most, 0) - model) / 1'000'000
                  << " MB besides the model in use, which takes " << model / 1'000'000 << " MB\n";
    };

    for (const QString& model : arguments.mid(1)) {
        window.start({model, "sample:chelsea"}, [](const Scene& scene) { return scene; });
        settle();
    }
    report("Opening the models");
    window.start(expandFolders({arguments[0]}), [](const Scene& scene) { return scene; });
    settle();
    for (int photo = 0; photo < int(window.session().photos().count()); ++photo) {
        window.session().showPhoto(photo);
        settle();
    }
    report("Showing the photos");
}
