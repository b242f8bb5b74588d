// Times the real window at 1920 x 1080, from a change of the scene until it has been repainted.
// Usage: window_benchmark [MODEL [VIDEO [MAPS [INPUT_SIZE]]]]
// With a video, it times playing that instead, for 1,000 maps unless told otherwise.

#include "core/model/Forward.h"
#include "gui/window/shell/MainWindow.h"
#include "tests/benchmarks/PlaybackBenchmark.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTimer>

#include <iostream>

using namespace vitrine;

namespace {

double medianOf(int runs, const std::function<void(int)>& work)
{
    std::vector<float> times;
    for (int run = 0; run < runs; ++run) {
        QElapsedTimer clock;
        clock.start();
        work(run);
        times.push_back(float(clock.nsecsElapsed()) / 1e6F);
    }
    return percentile(times, 0.5);
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    const QApplication application(argc, argv);
    MainWindow window;
    const QStringList arguments = QApplication::arguments();
    window.start({arguments.value(2, "sample:chelsea")}, [&](Scene scene) {
        scene.run.model = arguments.value(1, scene.run.model);
        scene.run.photo.frame = arguments.size() > 2 ? 2 : 0; // A video then opens paused.
        if (arguments.size() > 4)
            setting::inputSize.set(scene, arguments[4]);
        return scene;
    });
    window.show();
    window.resize(1920, 1080);
    const auto change = [&](const std::function<void(FigureSpec&)>& edit) {
        window.session().edit([&](Scene& scene) { edit(scene.figure); });
        while (!window.isSettled())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
    };
    change([](FigureSpec& spec) { spec.grid = false; });
    if (!window.session().rendered().run) {
        std::cerr << "The model did not run. Download it first with “vitrine models get”.\n";
        return 1;
    }

    if (window.player().video()) {
        reportPlayback(window, std::max(10, arguments.value(3, "1000").toInt()));
        return 0;
    }

    const ModelShape shape = window.session().rendered().run->shape();
    const QImage photo = window.session().rendered().run->photo->pixels;
    const double peer =
        medianOf(21, [&](int) { (void)photo.scaled(window.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation); });
    std::cout << "Peer (Qt scaling the photo to the window): " << peer << " ms\n";
    const auto report = [&](const char* view, const char* what, const std::function<void(FigureSpec&, int)>& step) {
        change([&](FigureSpec& spec) { spec = {.view = view}; });
        // Each layer is timed on its first visit only.
        const int runs = what == std::string("layer") ? shape.layers - 1 : 41;
        const double time = medianOf(runs, [&](int run) { change([&](FigureSpec& spec) { step(spec, run); }); });
        std::cout << view << ", new " << what << ": " << time << " ms, " << time / peer << " of the peer\n";
    };
    const auto query = [](FigureSpec& spec, int run) {
        spec.query = Query::at({(run % 7 + 0.5) / 7, (run % 6 + 0.5) / 6});
    };
    const auto layer = [](FigureSpec& spec, int run) { spec.layer = run + 1; };
    if (const auto run = window.session().rendered().run; run->model->words) {
        const ModelInput input = modelInput(*run->model->model, photo, {});
        const double pass = medianOf(11, [&](int) { (void)forward(*run->model->model, input); });
        change([](FigureSpec& spec) { spec = {.view = "word-map"}; });
        const double time = medianOf(11, [&](int index) {
            window.session().edit([&](Scene& scene) {
                scene.run.words << QString("%1 red balloons").arg(index + 2);
                scene.figure.classIndices = {index};
            });
            change([](FigureSpec&) {});
        });
        std::cout << "word-map, new word: " << time << " ms, " << time / pass << " of a forward pass of the image ("
                  << pass << " ms)\n";
    }
    report("heads", "query", query);
    report("heads", "head", [&](FigureSpec& spec, int run) { spec.head = (run + 1) % shape.heads + 1; });
    report("heads", "layer", layer);
    report("atlas", "query", query);
    report("rollout", "query", query);
    report("rollout", "layer", layer);
    for (const View* view : views()) {
        if ((view->info().page != Page::Model && view->info().page != Page::Tour) ||
            !view->suits(*window.session().rendered().run->model))
            continue;
        const QByteArray name = view->info().name.toUtf8();
        if (view->accepts(setting::query))
            report(name, "query", query);
        else
            report(name, "frame", [](FigureSpec& spec, int run) { spec.temperature = 2 + run % 7; });
        if (view->accepts(setting::layer))
            report(name, "layer", layer);
    }
}
