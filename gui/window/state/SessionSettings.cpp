// What a Session keeps from one start to the next.

#include "gui/engine/SettingsFile.h"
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
        if (!page.modelChoosesView)
            saved.figure.view = viewsOn(page.page).at(0)->info().name;
        m_pageFigures[page.page] = saved.figure;
        if (page.page == m_page)
            m_scene = saved;
    }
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
    settings.setValue("version", 2);
    settings.setValue("dark", m_dark);
    settings.setValue("recentFiles", m_recentFiles);
    settings.setValue("ownModels", m_ownModels);
    for (const PageInfo& page : pages()) {
        const Scene saved =
            savedPartOf({.run = m_scene.run, .figure = m_pageFigures.at(page.page), .sheet = m_scene.sheet});
        settings.setValue("pages/" + page.title,
                          QString::fromUtf8(QJsonDocument(toJson(saved)).toJson(QJsonDocument::Compact)));
    }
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
