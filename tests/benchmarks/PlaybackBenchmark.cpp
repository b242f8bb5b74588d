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
    for (int i = 0; i < 5; ++i) {
        QElapsedTimer clock;
        clock.start();
        const Trace trace(*run.model->model, run.trace->input());
        times.push_back(float(millisecondsOf(clock)));
    }
    return percentile(times, 0.5);
}

/// One map, in milliseconds from the press of Play, so that the video's own clock is never ahead.
struct ShownMap {
    double due; ///< When its frame was.
    double shown;
};

/// In forward passes.
struct PlaybackTimes {
    std::vector<float> rates;
    std::vector<float> behindAsShown;
    std::vector<float> behindAsReplaced;

    void add(const std::vector<ShownMap>& maps, double forward)
    {
        if (maps.size() < 2)
            return;
        rates.push_back(float(double(maps.size() - 1) * forward / (maps.back().shown - maps.front().shown)));
        for (std::size_t i = 1; i < maps.size(); ++i) {
            behindAsShown.push_back(float((maps[i].shown - maps[i].due) / forward));
            behindAsReplaced.push_back(float((maps[i].shown - maps[i - 1].due) / forward));
        }
    }
};

void printSpread(const char* what, const std::vector<float>& values)
{
    std::cout << "video, " << what << ": " << percentile(values, 0.5) << ", from " << std::ranges::min(values) << " to "
              << std::ranges::max(values) << '\n';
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
    const int layers = session.rendered().run->shape().layers;

    QElapsedTimer playing;
    QElapsedTimer control;
    QElapsedTimer tick;
    int shown = 0;
    int frame = 1;
    double startSeconds = 0;
    std::vector<ShownMap> stretch;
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
        if (std::exchange(frame, rendered.run->spec.photo.frame) >= rendered.run->spec.photo.frame)
            return;
        stretch.push_back({1000 * (player.video()->secondsAt(frame) - startSeconds), millisecondsOf(playing)});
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
    ticker.start(10);

    // A shared machine's speed drifts, so playing takes turns with the forward passes that it is compared with.
    constexpr std::size_t mapsPerTurn = 25;
    PlaybackTimes times;
    std::vector<float> forwards{float(forwardMilliseconds(*session.rendered().run))};
    while (shown < maps) {
        stretch.clear();
        startSeconds = player.video()->secondsAt(frame == player.video()->frameCount() ? 1 : frame);
        tick.start();
        user.start(2000);
        playing.start();
        player.setPlaying(true);
        waitUntil([&] { return stretch.size() >= mapsPerTurn || !player.isPlaying(); });
        user.stop();
        player.setPlaying(false);
        waitUntil([&] { return window.isSettled(); });
        forwards.push_back(float(forwardMilliseconds(*session.rendered().run)));
        times.add(stretch, (forwards.back() + forwards[forwards.size() - 2]) / 2);
    }
    printSpread("milliseconds of the peer, a forward pass", forwards);
    printSpread("maps for each forward pass", times.rates);
    printSpread("forward passes behind as a map appears", times.behindAsShown);
    printSpread("forward passes behind as the next replaces it", times.behindAsReplaced);
    std::cout << "video, new layer: " << slowestControl << " ms at most; between two ticks of a 10 ms timer, "
              << longestStall << " ms at most\n"
              << "video, memory: " << earlyMemory << " MB after " << maps / 10 << " maps, " << residentMegabytes()
              << " MB after " << shown << '\n';
}

} // namespace vitrine
