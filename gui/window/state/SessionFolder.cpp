// How a Session keeps the folder of its Folder page.
#include "gui/window/state/Session.h"

namespace vitrine {

void Session::setFolder(const QString& path)
{
    m_cache.reload(path);
    const auto change = [&](Scene& scene) {
        if (!scene.figure.folder.isEmpty() && scene.figure.folder != path)
            resetSettings(Setting::OfFolder, scene);
        scene.figure.folder = path;
    };
    if (m_page == Page::Folder) {
        edit(change);
    } else {
        Scene kept{.figure = m_pageFigures[Page::Folder]};
        change(kept);
        m_pageFigures[Page::Folder] = kept.figure;
    }
    emit sceneChanged(); // The same folder may have other photos now.
}

void Session::revealPhoto()
{
    const View* view = namedView(m_scene.figure);
    const bool usesPhoto = view == &neuronsView() || view == &folderTestView() ||
                           (view == &galleryView() && m_scene.figure.photoOrder == PhotoOrder::Likeness);
    if (m_page == Page::Folder && !usesPhoto)
        setPage(Page::Overview);
}

void Session::editOpening(const std::function<void(Scene&)>& change)
{
    edit(change);
    if (currentPhoto() < 0 && !m_scene.run.photo.isEmpty())
        addPhoto({m_scene.run.photo.name}); // Its thumbnail comes with its figure.
}

void Session::supplyFolder(Scene& scene) const
{
    if (!showsFolder(scene.figure))
        return resetSettings(Setting::OfFolder, scene);
    if (m_page != Page::Folder && scene.figure.folder.isEmpty())
        copySettings(Setting::OfFolder, {.figure = m_pageFigures.at(Page::Folder)}, scene);

    const auto listOf = [](const FigureSpec& figure) {
        return std::tie(figure.view, figure.split, figure.photoOrder, figure.photoFilter, figure.labelled,
                        figure.predicted, figure.classIndices, figure.unit, figure.layer, figure.query);
    };
    if (m_page == Page::Folder && listOf(scene.figure) != listOf(m_scene.figure) &&
        scene.figure.firstShown == m_scene.figure.firstShown)
        scene.figure.firstShown = 1;
}

} // namespace vitrine
