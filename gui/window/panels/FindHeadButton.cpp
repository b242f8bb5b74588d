#include "gui/window/panels/FindHeadButton.h"

namespace vitrine {

FindHeadButton::FindHeadButton(Session& session)
    : DropButton("drop", [this](QMenu* menu) { fill(menu); }), m_session(session)
{
    setObjectName("findHead");
    setLabel("Find a head that looks at…");
    connect(&m_runner, &JobRunner::progressed, this,
            [this](qint64 done, qint64 total) { label(QString("scoring, photo %1 of %2…").arg(done + 1).arg(total)); });
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        m_modelKey.clear();
        m_session.messages().report(error);
    });
}

void FindHeadButton::fill(QMenu* menu)
{
    const auto run = m_session.rendered().run;
    if (run && run->model->key != m_modelKey) {
        m_modelKey = run->model->key;
        m_heads = headKinds();
        m_runner.start([this, spec = run->spec](const Progress& progress) {
            CacheAccess access(m_session.cache(), progress);
            return [this, heads = findHeads(access, spec)] {
                m_heads = heads;
                label("none in this model");
            };
        });
    }
    for (const NamedHead& head : m_heads)
        connect(menu->addAction(QString()), &QAction::triggered, this, [this, kind = head.kind] {
            const HeadId id = m_heads[int(kind)].found.value_or(FoundHead()).head;
            const bool isSink = kind == HeadKind::Sink;
            const RenderedFigure& rendered = m_session.rendered();
            m_session.edit([&](Scene& scene) {
                FigureSpec& figure = scene.figure;
                if (const View* view = namedView(figure); view && view->info().showsAllLayers)
                    figure.view = headsView().name();
                figure.layer = id.layer + 1;
                figure.head = id.head + 1;
                figure.direction = Direction::LooksAt;
                figure.highNorm = isSink ? HighNorm::Show : HighNorm::Auto;
                if (isSink && rendered.run)
                    figure.query = queryFor(rendered.run->geometry, readOutToken(rendered.run->shape()));
                else if (!rendered.at.patch)
                    figure.query = Query::at({0.5, 0.5});
            });
        });
    label(m_runner.isBusy() ? "scoring, photo 1 of 5…" : "none in this model");
}

void FindHeadButton::label(const QString& otherwise)
{
    const QList<QAction*> entries = menu()->actions();
    for (int i = 0; i < entries.size(); ++i) {
        const auto& found = m_heads[i].found;
        entries[i]->setEnabled(found.has_value());
        entries[i]->setText(m_heads[i].title + '\t' +
                            (found ? QString("layer %1, head %2  ·  %3")
                                         .arg(found->head.layer + 1)
                                         .arg(found->head.head + 1)
                                         .arg(found->score, 0, 'f', 2)
                                   : otherwise));
    }
}

} // namespace vitrine
