#pragma once

#include "gui/scene/Scene.h"
#include "gui/views/Pages.h"

#include <QObject>

namespace vitrine {

/// What the window keeps from one start to the next, but for the KeptAnswers about models.
class Preferences : public QObject {
    Q_OBJECT

public:
    Preferences();

    bool isDark() const { return m_dark; }
    void setDark(bool dark);

    const QStringList& recentFiles() const { return m_recentFiles; }
    /// Saves the list at once, with what other windows have added to it.
    void noteRecent(const QString& path);
    /// These models were used, and are not in the catalog.
    const QStringList& ownModels() const { return m_ownModels; }
    /// The first of `models` goes to the top of that list, and the others only join it.
    void noteModels(const QStringList& models);

    /// Returns the Scene that the page was saved with.
    static Scene savedScene(const PageInfo& page);
    /// Every page is saved with this run and this sheet.
    void save(const RunSpec& run, const std::map<Page, FigureSpec>& figures, const Sheet& sheet) const;

signals:
    void themeChanged();

private:
    bool m_dark = false;
    QStringList m_recentFiles;
    QStringList m_ownModels;
};

/// Returns a Scene that has only the settings of scope Saved.
Scene savedPartOf(const Scene& scene);

} // namespace vitrine
