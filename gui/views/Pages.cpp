#include "gui/views/Pages.h"

#include <algorithm>

namespace vitrine {

const std::vector<PageInfo>& pages()
{
    using Panel = PageInfo::Panel;
    static const std::vector<PageInfo> table{
        {.page = Page::Overview,
         .title = "Overview",
         .controlsHeading = "Overlay",
         .hasPredictions = true,
         .modelChoosesView = true,
         .startsWithGrid = true},
        {.page = Page::Heads,
         .title = "Heads",
         .controlsHeading = "Attention",
         .panel = Panel::FindHead,
         .hasPredictions = true},
        {.page = Page::Explain,
         .title = "Explain",
         .controlsHeading = "Explanation",
         .panel = Panel::FindClass,
         .hasPredictions = true,
         .followsPin = false},
        {.page = Page::Experiment,
         .title = "Experiment",
         .controlsHeading = "Experiments",
         .panel = Panel::Experiments,
         .hint = "Drag over a photo to paint on it, and hold Shift to take the paint off. Experiments combine, and the "
                 "other pages follow them."},
        {.page = Page::Model, .title = "Model", .controlsHeading = "Figure"},
        {.page = Page::Tour, .title = "Tour", .panel = Panel::Tour, .fillsCanvas = true},
        {.page = Page::Folder, .title = "Folder", .controlsHeading = "Figure", .panel = Panel::Folder},
    };
    return table;
}

const PageInfo& pageInfo(Page page)
{
    const auto found = std::ranges::find(pages(), page, &PageInfo::page);
    if (found == pages().end())
        qFatal("A page has no row in pages().");
    return *found;
}

} // namespace vitrine
