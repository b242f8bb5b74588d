#include "tests/benchmarks/PlaybackBenchmark.h"

#include "core/model/Trace.h"
#include "gui/window/shell/MainWindow.h"

#include <QApplication>
#include <QFile>
#include <QTimer>

#include <iostream>

namespace vitrine {
namespace {

double millisecondsOf(const QElapsedTimer& clock)
{
    return double(clock.nsecsElapsed()) / 1e6;
}

double residentMegabytes()
{
    QFile file("/proc/self/status");
    const QByteArray status = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    return status.mid(status.indexOf("VmRSS:") + 6).simplified().split(' ')[0].toDouble() * 1024 / 1e6;
}

double forwardMilliseconds(const Run& run)
{
    std::vector<float> times;
    for (int i = 0; i < 9; ++i) {
        QElapsedTimer clock;
        clock.start();
        const Trace trace(*run.model->model, run.trace->input());
        times.push_back(float(millisecondsOf(clock)));
    }
    return percentile(times, 0.5);
}

} // namespace

void reportPlayback(MainWindow& window, int maps)
{
    Session& session = window.session();
    LivePlayer& player = window.player();
    const auto waitUntil = [](const std::function<bool()>& isDone) {
        while (!isDone())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    };
    player.seek(1);
    waitUntil([&] { return window.isSettled(); });
    const double forward = forwardMilliseconds(*session.rendered().run);
    const int layers = session.rendered().run->shape().layers;

    QElapsedTimer playing; // From the press of Play, so the video's own clock is never ahead of it.
    QElapsedTimer control;
    QElapsedTimer tick;
    int shown = 0;
    int frame = 1;
    std::vector<float> behind;
    double slowestControl = 0;
    double longestStall = 0;
    double earlyMemory = 0;
    QTimer ticker;
    QObject::connect(&session, &Session::renderedChanged, &ticker, [&] {
        const RenderedFigure& rendered = session.rendered();
        if (control.isValid() && rendered.at.layer + 1 == session.scene().figure.layer) {
            slowestControl = std::max(slowestControl, millisecondsOf(control));
            control.invalidate();
        }
        const int replaced = std::exchange(frame, rendered.run->spec.frame);
        if (frame <= replaced)
            return;
        // A map is furthest behind just as the next one replaces it.
        behind.push_back(float(millisecondsOf(playing) - 1000 * player.video()->secondsAt(replaced)));
        if (++shown == maps / 10)
            earlyMemory = residentMegabytes();
    });
    QObject::connect(&ticker, &QTimer::timeout, &ticker, [&] {
        longestStall = std::max(longestStall, millisecondsOf(tick));
        tick.start();
    });
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, &user, [&] {
        control.start();
        session.edit(
            [&](Scene& scene) { scene.figure.layer = scene.figure.layer == layers - 1 ? layers : layers - 1; });
    });
    tick.start();
    ticker.start(10);
    user.start(2000);

    double total = 0;
    while (shown < maps) {
        playing.start();
        player.setPlaying(true);
        waitUntil([&] { return shown >= maps || !player.isPlaying(); });
        total += millisecondsOf(playing);
        waitUntil([&] { return window.isSettled(); });
    }
    std::cout << "Peer (a forward pass): " << forward << " ms\n"
              << "video, rate: " << 1000 * shown / total << " maps a second, " << shown * forward / total
              << " for each forward pass\n"
              << "video, a map as it is replaced: " << percentile(behind, 0.5) / forward << " forward passes behind, "
              << std::ranges::max(behind) / forward << " at most\n"
              << "video, new layer: " << slowestControl << " ms at most; between two ticks of a 10 ms timer, "
              << longestStall << " ms at most\n"
              << "video, memory: " << earlyMemory << " MB after " << maps / 10 << " maps, " << residentMegabytes()
              << " MB after " << shown << '\n';
}

} // namespace vitrine
