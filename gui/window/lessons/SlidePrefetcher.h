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
    /// What the user has changed since the slide was shown: nothing, its settings, or its view, photo or model.
    enum class Change { None, Settings, View };

    SlidePrefetcher(Session& session, RenderLoop& renderLoop, LessonEditor& editor);

    /// Selects it, and shows it as it was made.
    void show(int index);
    Change change() const;
    bool showsSlideAsMade() const { return m_shown && change() == Change::None; }
    /// The Scene that the current slide stands for on screen; or nothing if the screen shows something else.
    void setShown(const std::optional<Scene>& scene);
    /// The window has gone back from that Scene, which may be the current slide.
    void noteAbandoned(const Scene& scene);
    /// Whether the current slide could not be shown for want of its model.
    bool lacksModel() const { return m_lacksModel; }
    bool isBusy() const { return m_loading.isBusy(); }
    bool isWorkingAhead() const { return m_ahead.isBusy(); }

    void setPresenting(bool presenting);
    /// What the audience does not see yet.
    HiddenPart hidden() const { return m_dress.hidden; }
    void setHidden(HiddenPart hidden);
    /// For this slide and the rest of the talk.
    void setSimple(bool simple);
    /// What the next key will show: this slide revealed, or the next one. Null until it has been drawn.
    QImage preview() const;

    void setWantsThumbnails(bool wants);
    /// Null until it has been drawn, and for a slide that cannot be.
    QImage thumbnail(const Slide& slide) const;

signals:
    void shown();
    /// The outcome of change(), lacksModel() or hidden() may be another.
    void changed();
    void thumbnailsChanged();

private:
    struct Thumbnail {
        Scene scene;
        QImage image;
    };

    /// A slide that is about to be presented.
    struct Prepared {
        Slide slide;
        QImage preview;
        std::shared_ptr<CacheAccess> access; ///< Keeps its results in the cache.
    };

    const Prepared* prepared(int index) const;
    void workAhead();
    void prepare(const Slide& slide, bool isNext);
    void keepThumbnail(const Scene& scene, const QImage& image);

    Session& m_session;
    RenderLoop& m_renderLoop;
    LessonEditor& m_editor;
    bool m_wantsThumbnails = false;
    bool m_lacksModel = false;
    SlideDress m_dress; ///< The current slide has this dress.
    std::optional<bool> m_isSimple;
    std::optional<Scene> m_shown;
    std::vector<Thumbnail> m_thumbnails;
    QStringList m_models;             ///< A slide that failed is tried again once these change.
    std::vector<Prepared> m_prepared; ///< The current slide and the next.
    Scene m_preparing;
    JobRunner m_loading{Priority::Awaited};
    JobRunner m_ahead{Priority::Background};
};

} // namespace vitrine
