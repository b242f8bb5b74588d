#pragma once

#include "core/base/Error.h"
#include "core/base/Progress.h"
#include "core/base/Warning.h"
#include "gui/scene/PhotoOptions.h"

#include <QDeadlineTimer>
#include <QImage>

namespace vitrine {

using PhotoReader = std::function<QImage(int index, Warnings& warnings)>;

struct PhotoBatch {
    qsizetype count = 0;
    /// It is called for one photo after another, on a second thread. Work that gets its photos from the cache has none.
    PhotoReader read;
    Progress progress;
    std::function<void(const Warnings&)> warned;
    std::function<void(int index, const Error&)> failed;
    std::function<void()> prepare; ///< It runs while the first photo is read, and may load the model.
    int first = 0;
    QDeadlineTimer until = QDeadlineTimer::Forever; ///< The photo that is begun after this time is the last.
};

PhotoReader readerOf(const QStringList& paths, const PhotoOptions& options);

/// Calls `work` for each photo while the next is read, and goes on past those that fail. What concerns every photo is
/// thrown instead: a question, wrong usage at the very first, and Cancelled. Returns how many failed.
int forEachPhoto(const PhotoBatch& batch, const std::function<void(int index, const QImage& pixels)>& work);

} // namespace vitrine
