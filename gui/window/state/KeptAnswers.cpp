#include "gui/window/state/KeptAnswers.h"

#include "gui/scene/SceneJson.h"
#include "gui/scene/Setting.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QSettings>

namespace vitrine {

KeptAnswers::KeptAnswers() : m_models(QJsonObject::fromVariantMap(QSettings().value("modelSettings").toMap())) {}

PhotoOptions KeptAnswers::optionsBeside(const QString& photo) const
{
    return m_folders.value(QFileInfo(photo).path());
}

RunSpec KeptAnswers::runOf(const QString& model) const
{
    Scene kept;
    try {
        QJsonObject stored = m_models[model]["scene"].toObject();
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

void KeptAnswers::keep(const RunSpec& run, const ModelShape& shape, const Warnings& answered)
{
    Scene kept;
    copySettings(Setting::KeptWithModel, {run}, kept);
    if (!run.classes.isEmpty()) // The run's labels then rename taught classes, not the model's.
        kept.run.labels = runOf(run.model).labels;
    QJsonArray codes = m_models.value(run.model)["answered"].toArray();
    for (const Warning& warning : answered)
        if (warning.code != Warning::Code::Other && !codes.contains(int(warning.code)))
            codes << int(warning.code);
    keepEntryOf(run.model, {{"scene", toJson(kept)}, {"width", shape.attentionWidth()}, {"answered", codes}});
}

Scene KeptAnswers::answer(Scene scene, const QString& subject, const QMap<QString, QString>& answers)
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
        keepEntryOf(model, {{"scene", toJson(stored)}, {"answered", m_models.value(model)["answered"].toArray()}});
    } else {
        m_folders[QFileInfo(subject).path()] = scene.run.photoOptions();
    }
    return scene;
}

std::optional<Scene> KeptAnswers::appliedTo(Scene scene, const Error& asked) const
{
    const Scene before = scene;
    const QString model = QString::fromStdString(asked.subject());
    const Scene kept{.run = runOf(model)};
    for (const Question& question : m_models.contains(model) ? asked.questions() : Questions()) {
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

void KeptAnswers::keepEntryOf(const QString& model, const QJsonObject& entry)
{
    m_models[model] = entry;
    // Another window may have kept settings for other models meanwhile.
    QVariantMap all = QSettings().value("modelSettings").toMap();
    all[model] = m_models.value(model).toVariant();
    QSettings().setValue("modelSettings", all);
}

void KeptAnswers::forget(const QString& model)
{
    keepEntryOf(model, {{"scene", toJson({.run = {.labels = runOf(model).labels}})}});
}

bool KeptAnswers::areOutdatedFor(const Run& run)
{
    const QString& model = run.spec.model;
    if (run.spec.attentionHeads == 0 || runOf(model).attentionHeads != run.spec.attentionHeads)
        return false;
    QJsonObject entry = m_models.value(model).toObject();
    const int width = run.shape().attentionWidth();
    if (!entry.contains("width")) { // The answers were given before the weights could be read.
        entry["width"] = width;
        keepEntryOf(model, entry);
    }
    return entry["width"] != width;
}

bool KeptAnswers::isAnswered(const QString& model, const Warning& warning) const
{
    // Earlier releases stored a warning's wording, and not its code.
    const QJsonArray answered = m_models[model]["answered"].toArray();
    return answered.contains(int(warning.code)) || answered.contains(QString::fromStdString(warning.cause));
}

} // namespace vitrine
