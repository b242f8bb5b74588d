#pragma once

#include "gui/window/lessons/LessonEditor.h"
#include "gui/window/state/RenderLoop.h"

namespace vitrine {

/// Where the window's slides find their files and local models.
SlideSurroundings surroundingsOf(const Session& session);

/// Shows slides. While the figure on screen needs no work, it computes the next slide, then those after it.
class SlidePrefetcher : public QObject {
    Q_OBJECT
public:
    SlidePrefetcher(Session& session, RenderLoop& renderLoop, LessonEditor& editor);

    /// Selects it, and shows it as it was made.
    void show(int index);
    /// Whether the user has changed the Scene since the slide was shown.
    bool hasStrayed() const;
    bool isBusy() const { return m_loading.isBusy(); }
    bool isWorkingAhead() const { return m_ahead.isBusy(); }

    void setPresenting(bool presenting);
    void setWantsThumbnails(bool wants);
    /// Null until it has been drawn, and for a slide that cannot be.
    QImage thumbnail(const Slide& slide) const;

signals:
    void shown();
    void thumbnailsChanged();

private:
    struct Thumbnail {
        Scene scene;
        QImage image;
    };

    void workAhead();
    void prepare(const Slide& slide, bool isNext);
    void keepThumbnail(const Scene& scene, const QImage& image);

    Session& m_session;
    RenderLoop& m_renderLoop;
    LessonEditor& m_editor;
    bool m_isPresenting = false;
    bool m_wantsThumbnails = false;
    std::optional<Scene> m_shown;
    std::vector<Thumbnail> m_thumbnails;
    QStringList m_models; ///< A slide that failed is tried again once these change.
    std::optional<Scene> m_next;
    std::array<std::shared_ptr<CacheAccess>, 2>
        m_held; ///< Keep the next slide's results, and this one's, in the cache.
    Scene m_preparing;
    JobRunner m_loading;
    JobRunner m_ahead;
};

} // namespace vitrine
