// Times the Folder page in the real window at 1920 x 1080, with an empty cache folder. Linux only.
// Usage: folder_benchmark MODEL FOLDER

#include "core/model/Forward.h"
#include "core/model/Trace.h"
#include "gui/window/shell/MainWindow.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QTemporaryDir>

#include <QDir>
#include <iostream>

using namespace vitrine;

namespace {

double secondsOf(const std::function<void()>& work)
{
    QElapsedTimer clock;
    clock.start();
    work();
    return double(clock.nsecsElapsed()) / 1e9;
}

void settle(const MainWindow& window)
{
    while (!window.isSettled())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// The model and a photo are open before the clock starts.
double secondsToOpen(MainWindow& window, const QString& model, const QString& folder)
{
    window.start({"sample:chelsea"}, [&](Scene scene) {
        scene.run.model = model;
        return scene;
    });
    window.show();
    window.resize(1920, 1080);
    settle(window);
    return secondsOf([&] {
        window.start({folder}, [](const Scene& scene) { return scene; });
        settle(window);
    });
}

/// From the change until the next figure is drawn, which may still lack its tiles.
void timeChanges(MainWindow& window, const char* what, const std::function<void(Scene&, int)>& change)
{
    std::vector<float> times;
    for (int step = 0; step < 40; ++step) {
        times.push_back(float(1000 * secondsOf([&] {
                                  QEventLoop drawn;
                                  QObject::connect(&window.session(), &Session::renderedChanged, &drawn,
                                                   &QEventLoop::quit);
                                  window.session().edit([&](Scene& scene) { change(scene, step); });
                                  drawn.exec();
                              })));
        settle(window);
    }
    std::cout << what << ": " << percentile(times, 0.5) << " ms in the median, and at most " << percentile(times, 1)
              << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir own;
    qputenv("HF_HOME", qEnvironmentVariable("HF_HOME", QDir::homePath() + "/.cache/huggingface").toLocal8Bit());
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
        qputenv(name, own.path().toLocal8Bit());
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() != 3) {
        std::cerr << "Usage: folder_benchmark MODEL FOLDER\n";
        return 2;
    }

    auto window = std::make_unique<MainWindow>();
    const double first = secondsToOpen(*window, arguments[1], arguments[2]);
    if (!window->session().rendered().folder) {
        std::cerr << "The folder did not run. Download the model first with “vitrine models get”.\n";
        return 1;
    }
    const qsizetype photos = window->session().rendered().folder->photos.size();
    const auto& run = window->session().rendered().run;
    constexpr int passes = 100;
    const double alone = double(photos) / passes * secondsOf([&] {
                             for (int pass = 0; pass < passes; ++pass)
                                 forward(*run->model->model, run->trace->input());
                         });
    std::cout << photos << " photos: " << first << " s, which is " << first / alone << " of the forward passes alone\n";

    timeChanges(*window, "Scrolling", [&](Scene& scene, int step) {
        window->session().rendered().figure.scroll(scene, step % 2 == 0 ? 3 : -1);
    });
    timeChanges(*window, "Sorting",
                [](Scene& scene, int step) { scene.figure.photoOrder = PhotoOrder((step + 1) % 4); });
    QFile file("/proc/self/status");
    const QByteArray status = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    std::cout << "At most "
              << status.mid(status.indexOf("VmHWM:") + 6).simplified().split(' ')[0].toLongLong() * 1024 / 1'000'000
              << " MB\n";

    window.reset();
    window = std::make_unique<MainWindow>();
    std::cout << "Opened again: " << secondsToOpen(*window, arguments[1], arguments[2]) << " s\n";
}
