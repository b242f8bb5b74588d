#include "gui/window/panels/ViewChooser.h"

#include "gui/window/panels/PanelParts.h"
#include "gui/window/widgets/Widgets.h"

#include <QBoxLayout>

#include <algorithm>

namespace vitrine {

QWidget* makeViewChooser(Session& session, Page page)
{
    QStringList labels;
    QList<const Tab*> offered;
    for (const Tab& tab : tabs())
        if (tab.page() == page) {
            offered << &tab;
            labels << tab.label;
        }
    auto* segments = new Segments(labels, [=, &session](int index) {
        const View* view = offered[index]->viewFor(*session.rendered().run->model);
        if (view && tabOf(namedView(session.scene().figure)) != offered[index])
            session.setView(view->name());
    });
    segments->hide();
    QObject::connect(&session, &Session::renderedChanged, segments, [=, &session] {
        const RenderedFigure& rendered = session.rendered();
        bool offersAny = false;
        for (int i = 0; i < offered.size() && rendered.run; ++i) {
            const bool suits = offered[i]->viewFor(*rendered.run->model) != nullptr;
            segments->setOffered(i, suits);
            offersAny |= suits && rendered.view->info().page == page;
        }
        segments->setVisible(offersAny);
        segments->setCurrent(int(offered.indexOf(tabOf(rendered.view))));
    });
    return segments;
}

} // namespace vitrine
