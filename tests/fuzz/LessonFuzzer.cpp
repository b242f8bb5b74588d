#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/lessons/Manifest.h"

#include <cstdint>
#include <cstdlib>

using namespace vitrine;

/// A lesson is refused with an Error, or else names nothing outside itself. Few mutants of a zip pass its checksums, so
/// input that starts with a brace is taken as the list of slides alone.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const QByteArray bytes(reinterpret_cast<const char*>(data), qsizetype(size));
    const auto entry = [](const QString& name) { return name.toUtf8(); };
    try {
        const Lesson lesson =
            bytes.startsWith('{') ? lessonFromManifest(bytes, entry, "input") : parseLesson(bytes, "input");
        for (const Slide& slide : lesson.slides)
            for (const QString& name : slide.scene.fileNames())
                if (!name.startsWith("sample:") &&
                    (!slide.files.contains(name) || name.count('/') != 2 || name.endsWith("/..")))
                    std::abort();
        encodeLesson(lesson);
    } catch (const Error&) {
    }
    return 0;
}
