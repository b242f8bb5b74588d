#include "gui/window/panels/ViewChooser.h"

#include "gui/window/panels/PanelParts.h"
#include "gui/window/widgets/Widgets.h"

#include <QBoxLayout>

#include <algorithm>

namespace vitrine {

QWidget* makeViewChooser(Session& session, const std::vector<const View*>& offered)
{
    QStringList labels;
    for (const View* view : offered)
        labels << view->info().label;
    auto* segments = new Segments(labels, [=, &session](int index) { session.setView(offered[index]->name()); });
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

    QBoxLayout* column = makeColumn({}, 14);
    std::vector<std::pair<QWidget*, std::vector<const View*>>> rows;
    for (const QString& section : sections) {
        std::vector<const View*> offered = viewsOn(page);
        std::erase_if(offered, [&](const View* view) { return view->info().section != section; });
        rows.emplace_back(
            holding(makeColumn({makeLabel(section, 14, QFont::DemiBold), makeViewChooser(session, offered)}, 6)),
            offered);
        column->addWidget(rows.back().first);
    }
    QWidget* chooser = holding(makeColumn({makeSection({holding(column)}), makeRule()}, 0));
    chooser->hide();
    QObject::connect(&session, &Session::renderedChanged, chooser, [=, &session] {
        const RenderedFigure& rendered = session.rendered();
        chooser->setVisible(rendered.view && rendered.view->info().page == page);
        const auto comesFirst = [&](const View* view) {
            return rendered.run && view->info().comesFirst && view->info().comesFirst(rendered.run->shape());
        };
        auto ordered = rows;
        std::stable_partition(ordered.begin(), ordered.end(),
                              [&](const auto& row) { return std::ranges::any_of(row.second, comesFirst); });
        for (int place = 0; place < std::ssize(ordered); ++place)
            if (QWidget* row = ordered[place].first; column->indexOf(row) != place) {
                column->removeWidget(row);
                column->insertWidget(place, row);
            }
    });
    return chooser;
}

} // namespace vitrine
