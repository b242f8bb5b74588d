#pragma once

#include "core/base/Error.h"
#include "gui/views/layout/RenderedFigure.h"

#include <QJsonObject>
#include <QObject>

#include <map>

namespace vitrine {

struct OpenPhoto {
    QString path;
    QImage thumbnail;
    int frame = 1; ///< Of a video: the last that was chosen.
};

/// Whether two Scenes have the same view of the same photo through the same model, whatever their other settings.
bool isSameView(const Scene& a, const Scene& b);

/// The state that the window's parts share. They read it, ask it for changes and follow its signals.
class Session : public QObject {
    Q_OBJECT
public:
    /// Starts from the saved settings.
    Session();
    void saveSettings() const;

    Cache& cache() { return m_cache; }

    const Scene& scene() const { return m_scene; }
    /// The scene with its temporary changes: a previewed query, or the photo alone.
    Scene liveScene() const;
    /// The scene or, while its run is still being made, the one that is on screen.
    Scene shownScene() const;
    /// The scene that a command or an export needs, to draw what is on screen.
    Scene exportableScene() const;
    /// Moves to the page of the scene's view.
    void setScene(const Scene& scene);
    /// The same for a slide. Its look and its model, and changes to them, are not saved as the user's preferences.
    void showSlide(const Scene& scene);
    /// Back to an earlier scene, which may have been a slide's.
    void goBackTo(const Scene& scene);
    /// Nothing that is chosen during a talk is a preference.
    void setPresenting(bool presenting);
    bool isPresenting() const { return m_isPresenting; }
    /// A change of the grid drops the mask.
    void edit(const std::function<void(Scene&)>& change);

    Page page() const { return m_page; }
    void setPage(Page page);
    /// Another view of the same page, with the same choices.
    void setView(const QString& name);
    /// The patch that was pinned last, even if it no longer is.
    const Query& lastPin() const { return m_lastPin; }
    void setPreview(std::optional<QPointF> place);
    void setPhotoOnly(bool photoOnly);

    /// What is on screen, which trails the scene while work runs.
    const RenderedFigure& rendered() const { return m_rendered; }
    /// `scene` is the one that it was drawn for.
    void setRendered(RenderedFigure rendered, const Scene& scene);
    /// Whether the setting makes a difference to what is on screen.
    bool accepts(const Setting& setting) const;
    /// That of the view on screen; or null.
    const PlaybackAxis* axis() const;
    /// The scene's head where it names one, else the one on screen; from 1.
    int head() const;
    void stepAlongAxis(int step);
    /// Or the temperature.
    void stepHead(int step);
    void moveQuery(int down, int right);
    void moveKey(int down, int right);
    /// Makes it class A (0) or B (1), and goes to the Explain page unless the view is about classes.
    void chooseClass(int slot, int classIndex);

    const std::vector<OpenPhoto>& photos() const { return m_photos; }
    QStringList photoPaths() const;
    int currentPhoto() const;
    void addPhoto(const OpenPhoto& photo);
    void showPhoto(int index);
    void closePhoto(int index);

    const QStringList& recentFiles() const { return m_recentFiles; }
    /// Saves the list at once, with what other windows have added to it.
    void noteRecent(const QString& path);
    /// Models that were used and are not in the catalog.
    const QStringList& ownModels() const { return m_ownModels; }
    /// With the settings that were kept for it.
    void setModel(const QString& name);
    /// That model, with those settings and no photo.
    RunSpec runOf(const QString& model) const;
    /// Keeps the scene's settings of scope KeptWithModel for its model, from now on and from one start to the next.
    /// The `answered` warnings about that model are not shown again.
    void keepModelSettings(const ModelShape& shape, const Warnings& answered = {});
    /// The same once the scene has been drawn, so that what fails is not kept.
    void keepModelSettingsIfShown() { m_keepsIfShown = true; }
    /// Shows `scene` with these values by flag, for the model or the photo `subject`, and remembers them. Throws
    /// Error::Code::Usage for one that is not valid.
    void answer(Scene scene, const QString& subject, const QMap<QString, QString>& answers);
    /// `scene` with what was remembered for the questions of `asked`, if that is all of them.
    std::optional<Scene> withKeptAnswers(Scene scene, const Error& asked) const;
    /// Whether its number of heads was kept for other weights of the same name. It would run, and give wrong results.
    bool hasOutdatedAnswers(const Run& run);
    /// Drops what was kept for the scene's model, but the names of its classes. The model then asks again.
    void forgetAnswers();
    bool isAnswered(const Warning& warning) const;
    /// A model of the scene that, or whose base model, has yet to be downloaded; or nothing.
    const QString& missingModel() const { return m_missingModel; }
    /// After a download, a removal or a reload.
    void modelsChanged();

    bool isDark() const { return m_dark; }
    void setDark(bool dark);

signals:
    void sceneChanged();
    void renderedChanged();
    void photosChanged();
    void themeChanged();
    /// Files that had changed on disk were read again.
    void reloaded();
    void problem(const vitrine::Error& error);
    /// `scene` cannot be shown until the questions of `error` are answered.
    void asked(const vitrine::Scene& scene, const vitrine::Error& error);
    void notice(const QString& text);
    /// The warnings for the figure on screen, or for the model while there is no photo. They replace the last.
    void figureWarnings(const vitrine::Warnings& warnings);
    /// The warnings of other work, such as a download or an export.
    void warned(const vitrine::Warnings& warnings);

private:
    bool isOnSlide() const { return m_isPresenting || (m_slide && isSameView(m_scene, *m_slide)); }
    /// Hands the scene's shared settings to the other pages, and the user's own choices to the preferences.
    void shareSettings(const Scene& before);
    /// The scene's run or, where that is a slide's, the last that the user chose.
    RunSpec preferredRun() const;
    void keepEntryOf(const QString& model, const QJsonObject& entry);
    void noteOwnModels();
    void findMissingModel();
    /// The Explain page opens on the word map for as long as the model has words.
    void followWords();
    /// Gives a view of several photos the open ones, in a scene that is about to replace the current one.
    void supplyPhotos(Scene& scene);
    void appendPhoto(const OpenPhoto& photo);
    /// The current page's, and those that the other pages keep.
    void editFigures(const std::function<void(FigureSpec&)>& change);

    Cache m_cache;
    Scene m_scene;
    Page m_page = Page::Overview;
    std::map<Page, FigureSpec> m_pageFigures;
    std::map<Page, FigureSpec> m_preferredFigures; ///< What is saved of each page.
    RunSpec m_runBeforeSlides;
    std::optional<Scene> m_slide; ///< The last that was shown.
    bool m_isPresenting = false;
    Query m_lastPin;
    std::optional<QPointF> m_preview;
    bool m_photoOnly = false;
    bool m_suppliedPair = false; ///< The scene has a second photo only because its view needs one.
    QString m_lastPair;          ///< The second photo that such a view showed last.
    RenderedFigure m_rendered;
    Scene m_renderedScene;
    std::vector<OpenPhoto> m_photos;
    QStringList m_recentFiles;
    QStringList m_ownModels;
    QJsonObject m_modelSettings; ///< By model: its "scene", its "width", and the causes of its "answered" warnings.
    QHash<QString, RunSpec> m_photoAnswers; ///< The levels and bands that were given, by folder of photos.
    bool m_keepsIfShown = false;
    bool m_hadWords = false;
    QString m_missingModel;
    bool m_dark = false;
};

} // namespace vitrine
