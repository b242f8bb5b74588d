#pragma once

#include "gui/engine/models/Run.h"
#include "gui/export/web/Attachments.h"

#include <QJsonArray>
#include <QJsonObject>

namespace vitrine {

/// The model that suits a page best. In a lesson it stands in for one that is too large.
inline const QString pageModel = QStringLiteral("vit-ti16");

/// Returns what a model's weights add to a page.
qint64 pageModelBytes(const ModelShape& shape);
/// Throws Error::Code::Read, with the command that builds it, if this build lacks the core's WebAssembly.
void requireBrowserModule();
/// Whether a page that has the Scene's model can run that Scene on its reader's photo.
bool suitsOwnPhotos(const Scene& scene);
/// Returns the Scene in the pageModel, without what only its own model could mean.
Scene inPageModel(Scene scene);

/// The models that a page carries, with the module that runs them.
class PageModels {
public:
    bool has(const LoadedModel& model) const { return m_weights.contains(model.readOutKey); }
    /// Returns what runs the Scene on any photo: `Own` in gui/browser/page.d.ts. `isExact` says that the Scene is the
    /// slide's own, and no stand-in.
    QJsonObject storeSlide(const Scene& scene, bool isExact, CacheAccess& access, Attachments& attachments);
    /// Adds `models` and `module` to the page's data, unless there is no model.
    void addTo(QJsonObject& page) const;

private:
    int indexOf(const Run& run, Attachments& attachments);

    QHash<QString, int> m_weights; ///< Each model's attachment, by its readOutKey.
    QJsonArray m_models;
    QJsonObject m_module;
};

} // namespace vitrine
