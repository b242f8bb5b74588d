#include "gui/window/state/Sharing.h"

#include "gui/export/CommandText.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/window/widgets/Question.h"

#include <QApplication>
#include <QClipboard>
#include <QDrag>
#include <QMimeData>
#include <QUrl>
#include <QWidget>

namespace vitrine {
namespace {

QMimeData* pictureData(const QByteArray& png, const QImage& image)
{
    auto* data = new QMimeData;
    data->setData("image/png", png);
    data->setImageData(image);
    return data;
}

} // namespace

QString figureStem(const Scene& scene)
{
    return (scene.figure.folder.isEmpty() ? photoStem(scene.run.photo.name)
                                          : photoStem(scene.figure.folder.section(':', -1))) +
           '-' + (scene.figure.isGrid() ? "grid" : scene.figure.view);
}

Sharing::Sharing(Session& session) : m_session(session)
{
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        if (!asksAboutBurnedInText(error))
            m_session.messages().report(error);
        else if (consentsToBurnedInText(QApplication::activeWindow(), error))
            render(m_use, true);
    });
}

void Sharing::render(const Use& use, bool showsBurnedInText)
{
    if (!m_session.rendered().run)
        return;
    Scene scene = m_session.exportableScene();
    scene.sheet.steps = LayerSteps::Off;
    m_use = use;
    m_runner.start([=, &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, progress);
        if (!showsBurnedInText)
            refuseBurnedInText(scene, access);
        const QByteArray png = encodeScene(scene, Format::Png, access);
        return [=, image = QImage::fromData(png)] { use(png, image); };
    });
}

void Sharing::cancel()
{
    m_runner.cancel();
}

void Sharing::copyFigure()
{
    render([this](const QByteArray& png, const QImage& image) {
        QGuiApplication::clipboard()->setMimeData(pictureData(png, image));
        m_session.messages().notify("Copied the figure");
    });
}

void Sharing::copyCommand(const QString& suffix)
{
    const Scene scene = m_session.exportableScene();
    QGuiApplication::clipboard()->setText(commandLine(scene, figureStem(scene) + '.' + suffix));
    m_session.messages().notify("Copied the command");
}

void Sharing::dragFigure(QWidget* source)
{
    render([=, this](const QByteArray& png, const QImage& image) {
        if (!(QGuiApplication::mouseButtons() & Qt::LeftButton) || !m_session.rendered().run)
            return;
        // File managers and most slide programs take a file rather than pixels.
        const QString path = m_dragged.filePath("Vitrine figure.png"); // Documents keep this name out of sight.
        try {
            writeFile(path, sealed(png));
        } catch (const Error& error) {
            m_session.messages().report(error);
            return;
        }
        auto* drag = new QDrag(source);
        drag->setMimeData(pictureData(png, image));
        drag->mimeData()->setUrls({QUrl::fromLocalFile(path)});
        drag->setPixmap(QPixmap::fromImage(image.scaled(240, 240, Qt::KeepAspectRatio, Qt::SmoothTransformation)));
        drag->exec(Qt::CopyAction);
    });
}

} // namespace vitrine
