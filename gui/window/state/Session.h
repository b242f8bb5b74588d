#pragma once

#include "core/base/Error.h"
#include "gui/views/layout/RenderedFigure.h"
#include "gui/window/state/KeptAnswers.h"
#include "gui/window/state/Messages.h"
#include "gui/window/state/PhotoList.h"
#include "gui/window/state/Preferences.h"
#include "gui/window/state/Talk.h"

#include <QObject>

#include <map>

namespace vitrine {

/// Whether two Scenes have the same view of the same photo through the same model, whatever their other settings.
bool isSameView(const Scene& a, const Scene& b);

/// The window's document: the Scene, each page's figure, and what is on screen. It also holds the other state that the
/// window's parts share, each piece of which has its own signals.
class Session : public QObject {
    Q_OBJECT
public:
    /// Starts from the saved settings.
    Session();
    void saveSettings() const;

    Cache& cache() { return m_cache; }
    Messages& messages() { return m_messages; }
    Preferences& preferences() { return m_preferences; }
    const Preferences& preferences() const { return m_preferences; }
    KeptAnswers& answers() { return m_answers; }
    const PhotoList& photos() const { return m_photos; }
    Talk& talk() { return m_talk; }

    const Scene& scene() const { return m_scene; }
    /// The scene with its temporary changes: a previewed query, or the photo alone.
    Scene liveScene() const;
    /// The scene or, while its run is still being made, the one that is on screen.
    Scene shownScene() const;
    /// The scene that a command or an export needs, to draw what is on screen.
    Scene exportableScene() const;
    /// Moves to the page of the scene's view.
    void setScene(const Scene& scene);
    /// Shows a slide's Scene. Its look and its model, and changes to them, are not saved as the user's preferences.
    void showSlide(const Scene& scene);
    /// A text slide has this title, which no Scene holds.
    const QString& slideTitle() const { return m_slideTitle; }
    void setSlideTitle(const QString& title);
    /// Back to an earlier scene, which may have been a slide's.
    void goBackTo(const Scene& scene);
    /// Whatever `change` sets stays as it set it. Of the rest, what belonged to the former photo, second model or grid
    /// of patches is dropped, and a view of several photos is given the open ones.
    void edit(const std::function<void(Scene&)>& change);

    /// Edits, and adds the scene's photo to the open ones if `change` chose another.
    void editOpening(const std::function<void(Scene&)>& change);
    Page page() const { return m_page; }
    void setPage(Page page);
    /// Another view of the same page, with the same choices.
    void setView(const QString& name);
    /// Makes that change in a scene that is being edited.
    void changeView(Scene& scene, const QString& name) const;
    /// Goes to the word map, unless the figure on screen already follows the words.
    void showWordMap();
    /// Shows an .npy file as a map, or beside the method that is being tested.
    void showOwnMap(const QString& file);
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
    /// Returns the axis of the view on screen, or null.
    const PlaybackAxis* axis() const;
    /// The scene's head where it names one, else the one on screen; from 1.
    int head() const;
    /// Whether a head can be chosen in the view and the model on screen.
    bool offersHeads() const;
    void stepAlongAxis(int step);
    /// Steps to another head; or to another temperature or row, in a view that has those.
    void stepHead(int step);
    void moveQuery(int down, int right);
    void moveKey(int down, int right);
    /// Makes it class A (0) or B (1), and goes to the Explain page unless the view is about classes.
    void chooseClass(int slot, int classIndex);

    /// The Folder page's, or nothing.
    const QString& folder() const { return m_pageFigures.at(Page::Folder).folder; }
    /// Gives that page another folder, or none, without going there.
    void setFolder(const QString& path);
    /// Leaves the Folder page, unless its figure depends on the open photo.
    void revealPhoto();

    int currentPhoto() const { return m_photos.indexOf(m_scene.run.photo.name); }
    void addPhoto(const OpenPhoto& photo);
    void showPhoto(int index);
    void closePhoto(int index);

    /// With the settings that were kept for it.
    void setModel(const QString& name);
    /// Keeps the scene's settings of scope KeptWithModel for its model, from now on and from one start to the next.
    /// The `answered` warnings about that model are not shown again.
    void keepModelSettings(const ModelShape& shape, const Warnings& answered = {});
    /// Keeps the model's settings once the scene has been drawn, so that what fails is not kept.
    void keepModelSettingsIfShown() { m_keepsIfShown = true; }
    /// Shows `scene` with these answers: see KeptAnswers::answer.
    void answer(const Scene& scene, const QString& subject, const QMap<QString, QString>& answers);
    /// Takes the kept answers off the scene's model, which then asks again.
    void forgetAnswers();
    /// A model of the scene that, or whose base model, has yet to be downloaded; or nothing.
    const QString& missingModel() const { return m_missingModel; }
    /// After a download, a removal or a reload.
    void modelsChanged();

    /// Reads the files of the figure on screen again, where they have changed.
    void reload();

signals:
    void sceneChanged();
    void renderedChanged();
    void reloaded();

private:
    bool isOnSlide() const { return m_talk.isOn() || (m_slide && isSameView(m_scene, *m_slide)); }
    /// Hands the scene's shared settings to the other pages, and the user's own choices to the preferences.
    void shareSettings(const Scene& before);
    /// The scene's run or, where that is a slide's, the last that the user chose.
    RunSpec preferredRun() const;
    void findMissingModel();
    /// A model that has words opens on the word map, and the Explain page does so for as long as that model is in use.
    void followOpeningMap();
    void followDesign();
    /// Gives a view of several photos the open ones, in a scene that is about to replace the current one.
    void supplyPhotos(Scene& scene);
    /// The folder stays with the Folder page when a click in a figure leads there or away.
    void supplyFolder(Scene& scene) const;
    void adaptToNewPhoto(RunSpec& run) const;
    /// The current page's, and those that the other pages keep.
    void editFigures(const std::function<void(FigureSpec&)>& change);

    Cache m_cache;
    Messages m_messages;
    Preferences m_preferences; ///< It opens the file that the answers are read from, so it comes first.
    KeptAnswers m_answers;
    PhotoList m_photos;
    Talk m_talk;

    Scene m_scene;
    Page m_page = Page::Overview;
    std::map<Page, FigureSpec> m_pageFigures;
    std::map<Page, FigureSpec> m_preferredFigures; ///< What is saved of each page.
    RunSpec m_runBeforeSlides;
    std::optional<Scene> m_slide; ///< The last that was shown.
    QString m_slideTitle;
    Query m_lastPin;
    std::optional<QPointF> m_preview;
    bool m_photoOnly = false;
    bool m_suppliedPair = false; ///< The scene has a second photo only because its view needs one.
    QString m_lastPair;          ///< The second photo that such a view showed last.
    RenderedFigure m_rendered;
    Scene m_renderedScene;
    bool m_keepsIfShown = false;
    QString m_openingMap = openingView(Page::Explain).name();
    QString m_followedDesign; ///< The key of the model that the pages' views were last fitted to.
    QString m_missingModel;
};

} // namespace vitrine
