#pragma once

#include "gui/engine/folder/Folder.h"
#include "gui/engine/lessons/Lesson.h"
#include "gui/views/View.h"

#include <QHash>

namespace vitrine {

/// How a slide is shown to an audience.
struct SlideDress {
    QString title; ///< Empty for the figure's own.
    HiddenPart hidden = HiddenPart::None;
    bool hasPredictions = false;
};

/// The part of the window that holds the figure.
struct Viewport {
    QSize size;
    double pixelRatio = 1;
    bool dark = false;
    Zoom zoom;
    double toolsWidth = 0;           ///< Taken by buttons, at the right of the heading.
    std::optional<SlideDress> slide; ///< While presenting. The figure is then magnified.
    QString textTitle;               ///< A text slide has this title, where it has no dress.
};

/// A Scene as the window shows it, with what the panels need to know.
struct RenderedFigure {
    Figure figure;
    QImage image;
    std::shared_ptr<const Run> run; ///< Null while there is only the photo.
    const View* view = nullptr;
    Selection at;
    Caption caption;
    QString whyUnavailable;               ///< Why the view could not be drawn, if it could not.
    double magnification = 1;             ///< The viewport's logical pixels for each of the figure's.
    SourceFiles sources;                  ///< The files that it was drawn from.
    QHash<QString, QImage> thumbnails;    ///< Each of the figure's photos has one, by path.
    QStringList models;                   ///< These models ran for the figure, the Scene's own first.
    bool isSlide = false;                 ///< The figure was drawn for an audience.
    std::shared_ptr<const Folder> folder; ///< Null except on the Folder page.
    bool isComplete = true;               ///< Nothing of the figure is still being computed.
};

/// May throw Pending.
RenderedFigure renderFigure(const Scene& scene, CacheAccess& access, const Viewport& viewport);

/// The photo by itself, for while there is no model. Nothing if the photo is deferred.
std::optional<RenderedFigure> renderPhoto(const RunSpec& run, const QString& status, CacheAccess& access,
                                          const Viewport& viewport);

} // namespace vitrine
