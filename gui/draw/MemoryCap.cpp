#include "gui/draw/MemoryCap.h"

#include "core/base/Memory.h"
#include "gui/draw/Allocated.h"
#include "gui/scene/Text.h"

#include <QThread>

#include <fstream>
#include <optional>

#ifdef Q_OS_LINUX
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace vitrine {
namespace {

/// Nothing without a cap. Only Linux enforces one.
std::optional<qint64> roomUnderCap()
{
#ifdef Q_OS_LINUX
    rlimit cap{};
    qint64 pages = 0;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY && std::ifstream("/proc/self/statm") >> pages)
        return std::max<qint64>(0, qint64(cap.rlim_cur) - pages * sysconf(_SC_PAGESIZE));
#endif
    return std::nullopt;
}

} // namespace

void prepareForMemoryCap()
{
    if (!roomUnderCap())
        return;
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1); // Each thread's own heap would reserve 64 MB.
#endif
    constexpr qint64 stackBytes = 8 << 20;
    requireRoomUnderCap(2 * stackBytes * QThread::idealThreadCount(), "Vitrine", {});
    QImage image = allocated({1024, 1024, QImage::Format_RGB32});
    image.fill(0);
    allocated(image.scaled(1000, 1000, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

void requireRoomUnderCap(qint64 bytes, const QString& subject, const QString& remedy)
{
    constexpr qint64 forQt = 32'000'000;
    if (const auto room = roomUnderCap(); room && *room < bytes + forQt)
        throw NotEnoughMemory(Error::Code::Limit, subject.toStdString(),
                              ("It needs " + sizeText(bytes + forQt) +
                               " more memory, and the limit on this process leaves " + sizeText(*room) + '.')
                                  .toStdString(),
                              ("Raise the limit (ulimit -v). " + remedy).trimmed().toStdString());
}

} // namespace vitrine
