#include "gui/window/panels/ViewChooser.h"

#include "gui/window/panels/PanelParts.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {

QWidget* makeViewChooser(Session& session, const std::vector<const View*>& offered)
{
    QStringList labels;
    for (const View* view : offered)
        labels << view->info().label;
    auto* segments = new Segments(labels, [=, &session](int index) { session.setView(offered[index]->info().name); });
    segments->hide();
    QObject::connect(&session, &Session::renderedChanged, segments, [=, &session] {
        const RenderedFigure& rendered = session.rendered();
        bool offersAny = false;
        for (int i = 0; i < int(offered.size()) && rendered.run; ++i) {
            const bool suits = offered[i]->suits(*rendered.run->model);
            segments->setOffered(i, suits);
            offersAny |= suits && offered[i]->info().page == rendered.view->info().page;
        }
        segments->setVisible(offersAny);
        segments->setCurrent(int(std::ranges::find(offered, rendered.view) - offered.begin()));
    });
    return segments;
}

QWidget* makeSectionedViewChooser(Session& session, Page page)
{
    QStringList sections;
    for (const View* view : viewsOn(page))
        sections << view->info().section;
    sections.removeDuplicates();

    QList<QWidget*> rows;
    for (const QString& section : sections) {
        std::vector<const View*> offered = viewsOn(page);
        std::erase_if(offered, [&](const View* view) { return view->info().section != section; });
        rows << holding(makeRow({makeLabel(section, 14, QFont::DemiBold)}, 0, {0, rows.isEmpty() ? 0 : 8, 0, 0}))
             << makeViewChooser(session, offered);
    }
    QWidget* chooser = holding(makeColumn({makeSection(rows), makeRule()}, 0));
    chooser->hide();
    QObject::connect(&session, &Session::renderedChanged, chooser, [=, &session] {
        chooser->setVisible(session.rendered().view && session.rendered().view->info().page == page);
    });
    return chooser;
}

} // namespace vitrine
