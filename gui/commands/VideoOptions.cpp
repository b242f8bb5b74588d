#include "gui/commands/VideoOptions.h"

namespace vitrine {

QList<QCommandLineOption> withFrameRange(QList<QCommandLineOption> options)
{
    return options << QCommandLineOption("frames", "The first and the last frame of a video, from 1.", "A:B")
                   << QCommandLineOption("every", "Only every Nth frame of a video.", "N");
}

FrameRange frameRangeOf(const Arguments& arguments)
{
    constexpr int mostFrames = 100'000'000;
    for (const char* flag : {"frames", "every"}) {
        if (arguments.has(flag) &&
            std::ranges::none_of(arguments.operands(), [](const QString& path) { return Source{path}.isVideo(); }))
            arguments.refuse(QString("Only a video has --%1.").arg(flag));
        if (arguments.has(flag) && arguments.has(setting::frame))
            arguments.refuse(QString("--%1 has no effect with --frame.").arg(flag));
    }
    if (const int frame = arguments.scene().run.photo.frame; frame > 0)
        return {frame, frame};
    FrameRange range{.every = arguments.count("every", 1, mostFrames)};
    if (arguments.has("frames")) {
        const QStringList ends = arguments.value("frames").split(':');
        if (ends.size() != 2)
            arguments.refuse("--frames takes the first and the last frame, as in 30:120, 30: or :120.");
        range.first = ends[0].isEmpty() ? 1 : parseCount("frames", ends[0], 1, mostFrames);
        range.last = ends[1].isEmpty() ? 0 : parseCount("frames", ends[1], range.first, mostFrames);
    }
    return range;
}

} // namespace vitrine
