#pragma once

#include "gui/engine/jobs/SourceFile.h"
#include "gui/scene/Scene.h"

#include <QMap>

namespace vitrine {

class CacheAccess;

inline constexpr int maximumSlides = 500;
inline constexpr int maximumSlideTitle = 200;
inline constexpr int maximumSlideNotes = 20'000;
inline constexpr int maximumQuestion = 1000;
inline constexpr int maximumAnswer = 5000;
inline constexpr int maximumStudentName = 200;
inline constexpr int maximumLessonFiles = 2000;
inline constexpr qint64 maximumLessonBytes = 500'000'000;
inline constexpr qint64 maximumManifestBytes = 8'000'000;
/// This limit is for all slides' settings together. Each value of a list counts, and each masked patch.
inline constexpr int maximumLessonValues = 100'000;

/// Starts the name of a model that was a folder or file on the author's computer.
inline const QString localModelPrefix = QStringLiteral("local:");

/// What a presented slide keeps from the audience until the next key.
enum class HiddenPart { None, Predictions, Map, Both };

/// A view that needs nothing but its models. Its Scene names no path, so it is drawn through placeSlide().
struct Slide {
    QString title;
    QString notes;
    Scene scene;                     ///< Each file is a sample or a key of `files`. It has no Sheet of its own.
    QMap<QString, QByteArray> files; ///< Each key is "files/DIGEST/NAME".
    HiddenPart hidden = HiddenPart::None;
    bool hasPredictions = false; ///< Beside its picture, when it is presented.
    QString question;            ///< A slide that has one is homework.
    QString answer;

    /// Whether it asks for them, or will reveal them.
    bool showsPredictions() const
    {
        return hasPredictions || hidden == HiddenPart::Predictions || hidden == HiddenPart::Both;
    }
    /// Returns the file's key.
    QString hold(const QString& name, const QByteArray& bytes);
    bool operator==(const Slide& other) const
    {
        return title == other.title && notes == other.notes && scene == other.scene && hidden == other.hidden &&
               hasPredictions == other.hasPredictions && question == other.question && answer == other.answer;
    }
};

/// Whether it is a text slide without a picture. Its photo then makes no difference, and a slide stores a sample.
bool showsNoPhoto(const Scene& scene);

struct Lesson {
    std::vector<Slide> slides;
    QString student; ///< Only a hand-in has a name here.

    bool hasQuestions() const;
    /// Each once, however many slides use it.
    QMap<QString, QByteArray> files() const;
    bool operator==(const Lesson&) const = default;
};

/// With every file that `scene` names, as `shown` read it. Local models are read for their fingerprints, through
/// `access` if there is one.
Slide captureSlide(const Scene& scene, const SourceFiles& shown = {}, CacheAccess* access = nullptr);

/// The lesson as it is saved. Its photos hold their pixels and nothing else, and a file keeps its name only on a slide
/// that shows it.
Lesson withoutPrivateData(Lesson lesson);
/// Returns the lesson for students, which has neither notes nor answers.
Lesson withoutNotes(Lesson lesson);
/// Returns what a student hands in: the slides that ask a question, with their answers.
Lesson handInOf(Lesson lesson, const QString& student);
/// The keys of its photos that declare text which identifies a patient.
QStringList filesWithBurnedInText(const Lesson& lesson);

/// Where a slide finds what it needs on this computer.
struct SlideSurroundings {
    QString folder;     ///< For its files to be written to.
    QStringList models; ///< Local models that the user has chosen, among which a slide looks for its own.
    QStringList photos; ///< Open photos, to stand in for those of the same name and bytes.
};

/// The slide's Scene, ready to be drawn. Throws Error::Code::Model for a local model that is not at hand.
/// `access` spares reading a model twice.
Scene placeSlide(const Slide& slide, const SlideSurroundings& surroundings, CacheAccess* access = nullptr);

} // namespace vitrine
