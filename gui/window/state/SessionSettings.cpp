// What a Session keeps from one start to the next.

#include "gui/engine/SettingsFile.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/scene/SceneJson.h"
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
            saved.figure.view = openingView(page.page, false).name();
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
        QJsonObject stored = m_modelSettings[model]["scene"].toObject();
        QJsonObject values = stored["settings"].toObject();
        values[setting::model.flag] = model; // How an older version is read depends on it.
        stored["settings"] = values;
        kept = sceneFromJson(stored, {});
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
    keepEntryOf(model, {{"scene", toJson(kept)}, {"width", shape.attentionWidth()}, {"answered", causes}});
}

void Session::answer(Scene scene, const QString& subject, const QMap<QString, QString>& answers)
{
    QString model = subject;
    Scene kept{.run = runOf(model)};
    const bool isOfModel = std::ranges::any_of(scene.models(), [&](const QString* name) { return *name == subject; });
    if (scene.run.model == model)
        copySettings(Setting::KeptWithModel, scene, kept);
    for (auto each = answers.begin(); each != answers.end(); ++each) {
        settingForFlag(each.key()).set(isOfModel ? kept : scene, each.value().trimmed());
        if (isOfModel)
            scene.setForModel(model, each.key(), each.value().trimmed());
        model = kept.run.model;
    }
    if (isOfModel) {
        Scene stored;
        copySettings(Setting::KeptWithModel, kept, stored);
        keepEntryOf(model,
                    {{"scene", toJson(stored)}, {"answered", m_modelSettings.value(model)["answered"].toArray()}});
    } else {
        m_photoAnswers[QFileInfo(subject).path()] = scene.run;
    }
    setScene(scene);
    modelsChanged();
    saveSettings();
}

std::optional<Scene> Session::withKeptAnswers(Scene scene, const Error& asked) const
{
    const Scene before = scene;
    const QString model = QString::fromStdString(asked.subject());
    const Scene kept{.run = runOf(model)};
    for (const Question& question : m_modelSettings.contains(model) ? asked.questions() : Questions()) {
        const QString flag = QString::fromStdString(question.flag);
        const Setting& each = settingForFlag(flag);
        if (each.isDefault(kept) || each == setting::model)
            return std::nullopt;
    }
    for (const Setting& each : settings())
        if ((each.scope & Setting::KeptWithModel) && each != setting::labels && !each.isDefault(kept))
            scene.setForModel(model, each.flag, each.get(kept));
    return scene == before ? std::nullopt : std::optional(scene);
}

void Session::keepEntryOf(const QString& model, const QJsonObject& entry)
{
    m_modelSettings[model] = entry;
    // Another window may have kept settings for other models meanwhile.
    QVariantMap all = QSettings().value("modelSettings").toMap();
    all[model] = m_modelSettings.value(model).toVariant();
    QSettings().setValue("modelSettings", all);
    saveSettings();
}

void Session::forgetAnswers()
{
    const QString model = m_scene.run.model;
    Scene kept{.run = {.labels = runOf(model).labels}};
    keepEntryOf(model, {{"scene", toJson(kept)}});
    kept.run.labels = m_scene.run.labels;
    edit([&](Scene& scene) { copySettings(Setting::KeptWithModel, kept, scene); });
}

bool Session::hasOutdatedAnswers(const Run& run)
{
    const QString& model = run.spec.model;
    if (model != m_scene.run.model || run.spec.attentionHeads == 0 ||
        runOf(model).attentionHeads != run.spec.attentionHeads)
        return false;
    QJsonObject entry = m_modelSettings.value(model).toObject();
    const int width = run.shape().attentionWidth();
    if (!entry.contains("width")) { // The answers were given before the weights could be read.
        entry["width"] = width;
        keepEntryOf(model, entry);
    }
    return entry["width"] != width;
}

bool Session::isAnswered(const Warning& warning) const
{
    return m_modelSettings[m_scene.run.model]["answered"].toArray().contains(QString::fromStdString(warning.cause));
}

} // namespace vitrine
