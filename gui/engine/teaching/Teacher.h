#pragma once

#include "core/base/Error.h"
#include "core/learning/CrossValidation.h"
#include "gui/engine/models/Run.h"
#include "gui/engine/teaching/ClassFolder.h"
#include "gui/engine/teaching/ClassesFile.h"

#include <QHash>

#include <optional>

namespace vitrine {

constexpr int maxTeachingPhotos = 100'000;

/// Throws unless there are two classes or more, each with photos and a name of its own, within the limits.
void checkTeachable(const std::vector<PhotoClass>& classes);

/// Classes of photos, after the model has looked at each.
struct SeenClasses {
    TaughtClasses classes; ///< The classes have no head yet.
    QStringList photos;    ///< One for each example.
    Examples examples;
    QHash<QByteArray, int> byDigest; ///< The first example of each picture.
};

/// Runs the spec's model, at its input size, on every photo; progress counts photos. One that cannot be read is handed
/// to `failed` and left out.
SeenClasses seeClasses(CacheAccess& access, const RunSpec& spec, const std::vector<PhotoClass>& classes,
                       const std::function<void(const Error&)>& failed);

struct Validation {
    int right = 0;
    int tested = 0;
    int copies = 0; ///< Left out, since they were among the photos that were learnt from.
};

/// How the head does on other photos of the classes that were seen. `failed` is as above.
Validation validateClasses(CacheAccess& access, const RunSpec& spec, const TaughtClasses& taught,
                           const QHash<QByteArray, int>& learnt, const std::vector<PhotoClass>& photos,
                           const std::function<void(const Error&)>& failed);

/// Throws Error::Code::Read for a class of `validation` that `classes` does not have.
void requireKnownClasses(const std::vector<PhotoClass>& validation, const std::vector<PhotoClass>& classes);

struct TeachingResult {
    TaughtClasses classes; ///< Fitted on every photo.
    QStringList photos;
    std::vector<int> truths;      ///< Each photo has its true class here.
    std::vector<HeldOut> heldOut; ///< For each photo.
    Eigen::MatrixXi confusion;    ///< A row is a true class, and a column a guess.

    int tested() const { return confusion.sum(); }
    int right() const { return confusion.trace(); }
    /// Nothing if no photo could be tested.
    std::optional<double> accuracy() const;
};

/// `hiddenUnits` is 0 for a linear head.
TeachingResult learnClasses(SeenClasses seen, int hiddenUnits, const Progress& progress = {});

} // namespace vitrine
