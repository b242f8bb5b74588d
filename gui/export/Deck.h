#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/lessons/Lesson.h"

namespace vitrine {

/// A lesson as it is exported: each slide on the same Sheet, under its own title.
struct Deck {
    Lesson lesson;
    QString title;
    Sheet sheet;
    /// On a web page, as PowerPoint's speaker notes, or in place of the captions of a PDF.
    bool hasNotes = false;
    SlideSurroundings surroundings;
    /// The slides that Sheet::steps applies to, from 0. If there are none, it applies to all that have layers.
    std::vector<int> steppedSlides;
    // What the user has agreed to.
    bool replaces = false;
    bool showsBurnedInText = false;
};

/// The slide's Scene, on the deck's Sheet. `access` is as placeSlide takes it.
Scene deckScene(const Deck& deck, int index, CacheAccess* access = nullptr);

/// The slides that can go layer by layer, from 0.
std::vector<int> slidesWithLayers(const Lesson& lesson);

/// One file a slide: "slide-01.png" and so on in a folder, or in place of "{name}". None if `output` is one PDF,
/// PowerPoint file or web page. Throws Error::Code::Usage for anything else.
QStringList deckPictures(const Deck& deck, const QString& output);

/// Throws burnedInTextQuestion() for a photo that declares such text.
void refuseBurnedInText(const Lesson& lesson);

/// Each file is written whole or not at all, and the pictures of an earlier, longer export go. Progress counts slides,
/// and an Error names its slide. Returns what was left out.
Warnings exportDeck(const Deck& deck, const QString& output, Cache& cache, const Progress& progress);

/// Throws Error::Code::Read, naming `source`, if a slide has a view that this version lacks.
void checkViews(const Lesson& lesson, const QString& source);

} // namespace vitrine
