#include "gui/window/shell/DownloadBar.h"

#include "gui/engine/models/ModelSource.h"

#include <QProgressBar>

namespace vitrine {

DownloadBar::DownloadBar(Session& session, QAction* openLocalModel) : m_session(session), m_bar(new QProgressBar)
{
    setObjectName("bar");
    setFixedHeight(80);
    m_bar->setRange(0, 1000);
    m_bar->setTextVisible(false);
    m_meter = holding(makeColumn({stretch, holding(makeRow({m_amount, stretch, m_timeLeft})), m_bar, stretch}, 9));
    m_meter->setMaximumWidth(382);
    m_meter->setMinimumWidth(220);
    QWidget* words = holding(makeColumn({stretch, m_title, m_detail, stretch}, 5, {4, 0, 24, 0}));
    words->setMinimumWidth(1);
    QHBoxLayout* row = makeRow({makeBadge("download", 40), words, stretch, m_meter, stretch,
                                makeActionButton(openLocalModel, "", "Use a local file…"), m_start, m_cancel},
                               8, {80, 0, 80, 0});
    row->setStretchFactor(m_meter, 12);
    setLayout(row);

    connect(m_start, &QPushButton::clicked, this, [this] { download(m_session.missingModel()); });
    connect(m_cancel, &QPushButton::clicked, this, &DownloadBar::cancel);
    connect(&session, &Session::sceneChanged, this, &DownloadBar::refresh);
    connect(this, &DownloadBar::changed, this, &DownloadBar::refresh);
    connect(&m_runner, &JobRunner::progressed, this, &DownloadBar::showProgress);
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        emit changed();
        m_session.messages().report(error);
    });
    refresh();
}

void DownloadBar::download(const QString& name)
{
    m_name = name;
    m_startBytes = -1;
    m_bar->setValue(0);
    m_amount->setText("Connecting…");
    m_timeLeft->clear();
    m_runner.start([=, this](const Progress& progress) {
        Warnings warnings;
        downloadMissing(name, progress, warnings);
        return [=, this] {
            m_session.messages().warn(warnings);
            if (name != m_session.scene().compareModel)
                m_session.setModel(name);
            m_session.modelsChanged();
            emit changed();
        };
    });
    emit changed();
}

void DownloadBar::cancel()
{
    m_runner.cancel();
    emit changed();
}

void DownloadBar::refresh()
{
    const bool active = m_runner.isBusy();
    const QString name = active ? m_name : m_session.missingModel();
    if (parentWidget() || name.isEmpty())
        setVisible(!name.isEmpty());
    if (name.isEmpty())
        return;
    const QString missing = missingDownload(name).value_or(name);
    const ModelSource source = modelSource(missing);
    const QString size = source.megabytes > 0 ? countText(source.megabytes) + " MB, once" : "Once";
    // A lesson can name anybody's model, under a familiar name, so its owner is shown too.
    const bool isInCatalog = std::ranges::count(catalog(), source.repo, &CatalogEntry::repo) > 0;
    m_title->setText(QString(active ? "Downloading the " : "Download the ") +
                     (missing == name ? "model, " : "adapter's base model, ") +
                     (isInCatalog ? source.title : source.repo));
    m_detail->setText(active ? "Once only, from huggingface.co. Pick a photo meanwhile."
                             : size + " only, from huggingface.co. After that Vitrine works offline.");
    m_meter->setVisible(active);
    m_cancel->setVisible(active);
    m_start->setVisible(!active);
}

void DownloadBar::showProgress(qint64 done, qint64 total)
{
    if (total < 1'000'000) // the config files
        return;
    if (m_startBytes < 0) {
        m_startBytes = done;
        m_clock.start();
    }
    m_bar->setValue(int(1000 * done / total));
    m_amount->setText(QString("%1 of %2 MB").arg(countText(done / 1'000'000), countText(total / 1'000'000)));
    if (m_clock.elapsed() > 1000 && done > m_startBytes) {
        const qint64 seconds = 1 + (total - done) * m_clock.elapsed() / (done - m_startBytes) / 1000;
        m_timeLeft->setText(seconds < 100 ? QString("about %1 s left").arg(seconds)
                                          : QString("about %1 min left").arg((seconds + 30) / 60));
    }
    emit progressed(m_amount->text());
}

} // namespace vitrine
