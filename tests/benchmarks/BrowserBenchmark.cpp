// Times a new photo's run in a web page, in Chromium, and by turns the same work on one thread of the program.
// Usage: browser_benchmark PAGE.html MODEL_FOLDER [AVX2], where the page is of sample:chelsea in that model, with
// --own-photos.

#include "core/analysis/PackedAttention.h"
#include "core/analysis/PatchMap.h"
#include "core/base/Parallel.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/kernels/Cpu.h"
#include "core/model/Trace.h"
#include "gui/engine/models/Run.h"
#include "tests/gui/export/web/Browser.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <iostream>

using namespace vitrine;

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments().mid(1);
    if (arguments.size() < 2) {
        std::cerr << "Usage: browser_benchmark PAGE.html MODEL_FOLDER [CPU_TARGET]\n";
        return 2;
    }
    setThreadCount(1);
    if (arguments.size() > 2)
        setCpuTarget(arguments[2].toStdString());
    const Model model = loadModel(arguments[1].toStdString());
    const QImage photo = QImage(VITRINE_SAMPLES "/chelsea.png").convertToFormat(QImage::Format_RGB888);
    test::Browser browser;
    browser.open(QFileInfo(arguments[0]).absoluteFilePath());

    std::vector<float> native;
    std::vector<float> inPage;
    std::vector<float> ratios;
    for (int round = 0; round < 21; ++round) {
        QElapsedTimer timer;
        timer.start();
        const Trace trace(model, modelInput(model, photo, {}), {.attentionBudget = 0});
        for (int layer = 0; layer < trace.layers(); ++layer)
            packAttention(trace, layer);
        native.push_back(float(timer.nsecsElapsed()) / 1e6F);
        // The worker knows a photo by its id, so this one is new to it.
        inPage.push_back(float(browser
                                   .evaluate(R"({
            const { model, result: { request } } = viewer.lab;
            const photo = { ...request.photo, id: String(performance.now()) };
            runner.ask(model, { kind: "run", ...request, photo }, () => true).then((reply) => reply.milliseconds);
        })")
                                   .toDouble()));
        ratios.push_back(inPage.back() / native.back());
    }
    std::cout << "One native thread, " << cpuTarget() << ": " << percentile(native, 0.5)
              << " ms\nThe page: " << percentile(inPage, 0.5)
              << " ms\nMedian of the paired ratios: " << percentile(ratios, 0.5) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
