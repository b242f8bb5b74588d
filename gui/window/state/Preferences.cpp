#include "gui/window/state/Preferences.h"

#include "gui/engine/SettingsFile.h"
#include "gui/scene/Catalog.h"
#include "gui/scene/SceneJson.h"
#include "gui/views/View.h"

#include <QGuiApplication>
#include <QJsonDocument>
#include <QPalette>
#include <QSettings>

namespace vitrine {
namespace {

constexpr int settingsVersion = 2;
constexpr int mostRecentFiles = 10;
constexpr int mostOwnModels = 20;

/// Puts `entry` first in the list as it is on disk now, since another window may have added to it. Returns the list.
QStringList rememberFirst(const QString& key, const QString& entry, int most)
{
    QSettings settings;
    QStringList list = settings.value(key).toStringList();
    list.removeAll(entry);
    list = (QStringList{entry} + list).mid(0, most);
    settings.setValue("version", settingsVersion);
    settings.setValue(key, list);
    return list;
}

} // namespace

Scene savedPartOf(const Scene& scene)
{
    Scene saved;
    copySettings(Setting::Saved, scene, saved);
    return saved;
}

Preferences::Preferences()
{
    useSettingsFile();
    const QSettings settings;
    m_dark = settings.value("dark", QGuiApplication::palette().window().color().lightness() < 128).toBool();
    m_recentFiles = settings.value("recentFiles").toStringList();
    m_ownModels = settings.value("ownModels").toStringList();
}

void Preferences::setDark(bool dark)
{
    m_dark = dark;
    emit themeChanged();
}

void Preferences::noteRecent(const QString& path)
{
    m_recentFiles = rememberFirst("recentFiles", path, mostRecentFiles);
}

void Preferences::noteModels(const QStringList& models)
{
    for (auto model = models.rbegin(); model != models.rend(); ++model)
        if (std::ranges::count(catalog(), *model, &CatalogEntry::name) == 0 &&
            (*model == models[0] ? m_ownModels.value(0) != *model : !m_ownModels.contains(*model)))
            m_ownModels = rememberFirst("ownModels", *model, mostOwnModels);
}

Scene Preferences::savedScene(const PageInfo& page)
{
    Scene saved{.figure = {.grid = page.startsWithGrid}};
    try {
        saved = savedPartOf(sceneFromJson(
            QJsonDocument::fromJson(QSettings().value("pages/" + page.title).toString().toUtf8()).object(), {}));
    } catch (const Error&) { // Nothing was saved, or nothing that this version can use.
    }
    if (saved.figure.opacity == 0) // Every page would seem to have no map.
        setting::opacity.copy({}, saved);
    if (!page.modelChoosesView)
        saved.figure.view = openingView(page.page).name();
    return saved;
}

void Preferences::save(const RunSpec& run, const std::map<Page, FigureSpec>& figures, const Sheet& sheet) const
{
    QSettings settings;
    settings.setValue("version", settingsVersion);
    settings.setValue("dark", m_dark);
    // Each entry was saved when it was added, and the lists on disk may hold another window's too.
    for (const auto& [key, list] : {std::pair("recentFiles", m_recentFiles), {"ownModels", m_ownModels}})
        if (!settings.contains(key))
            settings.setValue(key, list);
    for (const PageInfo& page : pages()) {
        const Scene saved = savedPartOf({.run = run, .figure = figures.at(page.page), .sheet = sheet});
        settings.setValue("pages/" + page.title,
                          QString::fromUtf8(QJsonDocument(toJson(saved)).toJson(QJsonDocument::Compact)));
    }
}

} // namespace vitrine
