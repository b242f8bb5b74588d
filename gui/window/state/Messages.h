#pragma once

#include "core/base/Error.h"
#include "core/base/Warning.h"
#include "gui/scene/Scene.h"

#include <QObject>

namespace vitrine {

/// Carries what any part of the window has to tell the user to the banners and the toast that show it.
class Messages : public QObject {
    Q_OBJECT

public:
    void report(const Error& error) { emit problem(error); }
    /// `scene` cannot be shown until the questions of `error` are answered.
    void ask(const Scene& scene, const Error& error) { emit asked(scene, error); }
    void notify(const QString& text) { emit notice(text); }
    /// Replaces the warnings for the figure on screen, or for the model while there is no photo.
    void setFigureWarnings(const Warnings& warnings) { emit figureWarnings(warnings); }
    /// Adds the warnings of other work, such as a download or an export.
    void warn(const Warnings& warnings) { emit warned(warnings); }

signals:
    void problem(const vitrine::Error& error);
    void asked(const vitrine::Scene& scene, const vitrine::Error& error);
    void notice(const QString& text);
    void figureWarnings(const vitrine::Warnings& warnings);
    void warned(const vitrine::Warnings& warnings);
};

} // namespace vitrine
