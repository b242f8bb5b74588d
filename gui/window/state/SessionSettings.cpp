// What a Session keeps from one start to the next.

#include "gui/engine/SettingsFile.h"
#include "gui/engine/models/Catalog.h"
#include "gui/engine/scene/SceneJson.h"
#include "gui/window/state/Session.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QJsonArray>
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

Scene savedPartOf(const Scene& scene)
{
    Scene saved;
    copySettings(Setting::Saved, scene, saved);
    return saved;
}

} // namespace

Session::Session()
{
    useSettingsFile();
    const QSettings settings;
    m_dark = settings.value("dark", QGuiApplication::palette().window().color().lightness() < 128).toBool();
    m_recentFiles = settings.value("recentFiles").toStringList();
    m_ownModels = settings.value("ownModels").toStringList();
    m_modelSettings = QJsonObject::fromVariantMap(settings.value("modelSettings").toMap());
    for (const PageInfo& page : pages()) {
        Scene saved{.figure = {.grid = page.startsWithGrid}};
        try {
            saved = savedPartOf(sceneFromJson(
                QJsonDocument::fromJson(settings.value("pages/" + page.title).toString().toUtf8()).object(), {}));
        } catch (const Error&) { // Nothing was saved, or nothing that this version can use.
        }
        if (saved.figure.opacity == 0) // Every page would seem to have no map.
            setting::opacity.copy({}, saved);
        if (!page.modelChoosesView)
            saved.figure.view = openingView(page.page, false).info().name;
        m_pageFigures[page.page] = saved.figure;
        if (page.page == m_page)
            m_scene = saved;
    }
    m_preferredFigures = m_pageFigures;
    for (QString* file : m_scene.files())
        if (!QFileInfo::exists(*file))
            file->clear();
    // What was set aside because other weights had the model's name may fit again.
    const RunSpec kept = runOf(m_scene.run.model);
    if (m_scene.run.labels.isEmpty() && m_scene.run.classes.isEmpty())
        m_scene.run.labels = kept.labels;
    if (m_scene.run.attentionHeads == 0)
        m_scene.run.attentionHeads = kept.attentionHeads;
    findMissingModel();
}

void Session::saveSettings() const
{
    QSettings settings;
    settings.setValue("version", settingsVersion);
    settings.setValue("dark", m_dark);
    // Each entry was saved when it was added, and the lists on disk may hold another window's too.
    for (const auto& [key, list] : {std::pair("recentFiles", m_recentFiles), {"ownModels", m_ownModels}})
        if (!settings.contains(key))
            settings.setValue(key, list);
    for (const PageInfo& page : pages()) {
        const Scene saved =
            savedPartOf({.run = preferredRun(), .figure = m_preferredFigures.at(page.page), .sheet = m_scene.sheet});
        settings.setValue("pages/" + page.title,
                          QString::fromUtf8(QJsonDocument(toJson(saved)).toJson(QJsonDocument::Compact)));
    }
}

RunSpec Session::preferredRun() const
{
    const bool isSlides = m_slide && savedPartOf({m_scene.run}) == savedPartOf({m_slide->run});
    return m_isPresenting || isSlides ? m_runBeforeSlides : m_scene.run;
}

void Session::shareSettings(const Scene& before)
{
    const Scene pageBefore{.figure = m_pageFigures[m_page]};
    for (const Setting& each : settingsIn({Setting::Group::Figure})) {
        const bool isSaved = each.scope & Setting::Saved;
        const bool isShared = each.scope & Setting::SharedByPages;
        // A value that only came along with a page, or from one, was not chosen just now.
        const auto isChosen = [&] {
            const QString value = each.get(m_scene);
            return !isOnSlide() && value != each.get(before) && value != each.get(pageBefore);
        };
        if (isSaved ? !isChosen() : !isShared)
            continue;
        for (auto* figures : {&m_pageFigures, &m_preferredFigures})
            for (auto& [page, figure] : *figures)
                if (isShared || page == m_page) {
                    Scene scene{.figure = figure};
                    each.copy(m_scene, scene);
                    figure = scene.figure;
                }
    }
}

void Session::noteRecent(const QString& path)
{
    m_recentFiles = rememberFirst("recentFiles", path, mostRecentFiles);
}

void Session::noteOwnModels()
{
    if (!m_rendered.run)
        return;
    const auto note = [this](const QString& model) {
        if (std::ranges::count(catalog(), model, &CatalogEntry::name) == 0)
            m_ownModels = rememberFirst("ownModels", model, mostOwnModels);
    };
    for (const QString& model : m_rendered.models)
        if (!m_ownModels.contains(model))
            note(model);
    if (m_ownModels.value(0) != m_rendered.run->spec.model)
        note(m_rendered.run->spec.model);
}

RunSpec Session::runOf(const QString& model) const
{
    Scene kept;
    try {
        kept = sceneFromJson(m_modelSettings[model]["scene"].toObject(), {});
    } catch (const Error&) { // Nothing was kept, or nothing that this version can use.
    }
    kept.run.model = model;
    if (!QFileInfo::exists(kept.run.labels))
        kept.run.labels.clear();
    return kept.run;
}

void Session::keepModelSettings(const ModelShape& shape, const Warnings& answered)
{
    const QString& model = m_scene.run.model;
    Scene kept;
    copySettings(Setting::KeptWithModel, m_scene, kept);
    if (!m_scene.run.classes.isEmpty()) // The scene's labels then rename taught classes, not the model's.
        kept.run.labels = runOf(model).labels;
    QJsonArray causes = m_modelSettings.value(model)["answered"].toArray();
    for (const Warning& warning : answered)
        if (!isAnswered(warning))
            causes << QString::fromStdString(warning.cause);
    m_modelSettings[model] =
        QJsonObject{{"scene", toJson(kept)}, {"width", shape.attentionWidth()}, {"answered", causes}};

    // Another window may have kept settings for other models meanwhile.
    QVariantMap all = QSettings().value("modelSettings").toMap();
    all[model] = m_modelSettings.value(model).toVariant();
    QSettings().setValue("modelSettings", all);
    saveSettings();
}

void Session::dropOutdatedHeads()
{
    const auto run = m_rendered.run;
    if (!run || run->spec.attentionHeads == 0 || run->spec.model != m_scene.run.model ||
        m_modelSettings.value(run->spec.model)["width"].toInt(run->shape().attentionWidth()) ==
            run->shape().attentionWidth() ||
        runOf(run->spec.model).attentionHeads != m_scene.run.attentionHeads)
        return;
    edit([](Scene& scene) { scene.run.attentionHeads = 0; });
    emit warned(
        {{run->spec.model.toStdString(),
          "These weights have another width than those whose number of heads you set, so that setting is not used.",
          "Check the model's settings."}});
}

bool Session::isAnswered(const Warning& warning) const
{
    return m_modelSettings[m_scene.run.model]["answered"].toArray().contains(QString::fromStdString(warning.cause));
}

} // namespace vitrine
