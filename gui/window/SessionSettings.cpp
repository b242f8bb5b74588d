// What a Session keeps from one start to the next.

#include "gui/engine/SceneJson.h"
#include "gui/engine/Settings.h"
#include "gui/window/Session.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QPalette>
#include <QSettings>

namespace vitrine {
namespace {

/// The choices that are about looks. Those that are about one photo start afresh.
FigureSpec lastingChoices(const FigureSpec& spec, const QString& view)
{
    return {.view = view,
            .look = spec.look,
            .colourMap = spec.colourMap,
            .opacity = spec.opacity,
            .grid = spec.grid,
            .sharedScale = spec.sharedScale};
}

QString openingView(Page page)
{
    for (const View* view : views())
        if (view->info().page == page && page != Page::Overview)
            return view->info().name;
    return {};
}

} // namespace

Session::Session()
{
    useSettingsFile();
    const QSettings settings;
    m_dark = settings.value("dark", QGuiApplication::palette().window().color().lightness() < 128).toBool();
    m_recentFiles = settings.value("recentFiles").toStringList();
    m_ownModels = settings.value("ownModels").toStringList();
    for (const auto& [page, title] : pages()) {
        Scene saved{.figure = {.grid = page == Page::Overview}};
        try {
            saved = sceneFromJson(
                QJsonDocument::fromJson(settings.value("pages/" + title).toString().toUtf8()).object(), {});
        } catch (const Error&) { // Nothing was saved, or nothing that this version can use.
        }
        m_pageFigures[page] = lastingChoices(saved.figure, openingView(page));
        if (page == m_page)
            m_scene = saved;
    }
    m_scene.figure = m_pageFigures[m_page];
    for (QString* file : m_scene.files())
        if (!QFileInfo::exists(*file))
            file->clear();
    findMissingModel();
}

void Session::saveSettings() const
{
    QSettings settings;
    settings.setValue("version", 2);
    settings.setValue("dark", m_dark);
    settings.setValue("recentFiles", m_recentFiles);
    settings.setValue("ownModels", m_ownModels);
    for (const auto& [page, title] : pages()) {
        Scene saved{.run = {{}, m_scene.run.model, m_scene.run.inputSize, m_scene.run.labels, m_scene.run.classes},
                    .figure = lastingChoices(m_pageFigures.at(page), {}),
                    .sheet = m_scene.sheet};
        saved.sheet.title.clear();
        saved.sheet.caption.clear();
        settings.setValue("pages/" + title,
                          QString::fromUtf8(QJsonDocument(toJson(saved)).toJson(QJsonDocument::Compact)));
    }
}

} // namespace vitrine
