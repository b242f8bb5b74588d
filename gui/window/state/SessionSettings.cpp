// How a Session starts from its Preferences and KeptAnswers, and what it hands back to them.

#include "gui/window/state/Session.h"

#include <QFileInfo>

namespace vitrine {

Session::Session()
{
    connect(&m_talk, &Talk::aboutToStartOrEnd, this, [this] { m_runBeforeSlides = preferredRun(); });
    for (const PageInfo& page : pages())
        m_pageFigures[page.page] = Preferences::savedScene(page).figure;
    m_scene = Preferences::savedScene(pageInfo(m_page));
    m_preferredFigures = m_pageFigures;
    for (QString* file : m_scene.files())
        if (!QFileInfo::exists(*file))
            file->clear();
    // What was set aside because other weights had the model's name may fit again.
    const RunSpec kept = m_answers.runOf(m_scene.run.model);
    if (m_scene.run.labels.isEmpty() && m_scene.run.classes.isEmpty())
        m_scene.run.labels = kept.labels;
    if (m_scene.run.attentionHeads == 0)
        m_scene.run.attentionHeads = kept.attentionHeads;
    findMissingModel();
}

void Session::saveSettings() const
{
    m_preferences.save(preferredRun(), m_preferredFigures, m_scene.sheet);
}

RunSpec Session::preferredRun() const
{
    const bool isSlides = m_slide && savedPartOf({m_scene.run}) == savedPartOf({m_slide->run});
    return m_talk.isOn() || isSlides ? m_runBeforeSlides : m_scene.run;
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

void Session::keepModelSettings(const ModelShape& shape, const Warnings& answered)
{
    m_answers.keep(m_scene.run, shape, answered);
    saveSettings();
}

void Session::answer(const Scene& scene, const QString& subject, const QMap<QString, QString>& answers)
{
    setScene(m_answers.answer(scene, subject, answers));
    modelsChanged();
    saveSettings();
}

void Session::forgetAnswers()
{
    m_answers.forget(m_scene.run.model);
    edit([](Scene& scene) { copySettings(Setting::KeptWithModel, {.run = {.labels = scene.run.labels}}, scene); });
    saveSettings();
}

} // namespace vitrine
