#include "gui/views/folder/FolderTiles.h"

#include "core/model/Model.h"
#include "gui/draw/Marks.h"
#include "gui/draw/Painter.h"
#include "gui/engine/PhotoChanges.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/parts/AlteredPhoto.h"
#include "gui/views/parts/MapPicture.h"

namespace vitrine {
namespace {

bool warnsOfBurnedInText(const Warnings& warnings)
{
    return std::ranges::count(warnings, Warning::Code::BurnedInText, &Warning::code) > 0;
}

PhotoTile readTile(const FolderRun& run, const QString& photo, CacheAccess& access)
{
    Warnings warnings;
    const QImage pixels = loadPhoto(photo, &warnings, run.spec.optionsForMany());
    return {tryGetPhotoChanges(access, run.spec).value().applyTo(pixels),
            warnsOfBurnedInText(warnings) || warnsOfBurnedInText(access.warnings())};
}

InputGeometry tileGeometry(const FolderRun& run, const QImage& pixels)
{
    return inputGeometry(*run.model->model, {pixels.width(), pixels.height()}, run.spec.inputSize);
}

/// A picture that is far larger is first reduced in a quick way.
QImage reducedTo(const QImage& pixels, QSize size)
{
    const QImage rough = pixels.width() > 4 * size.width() ? pixels.scaled(4 * size) : pixels;
    return rough.convertToFormat(QImage::Format_RGB32).scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QSize tileSize(const InputGeometry& geometry, int pixels)
{
    return fitted(PhotoFrame::aspect(geometry, PhotoFrame::Extent::Photo), QRectF(0, 0, pixels, pixels))
        .size()
        .toSize();
}

} // namespace

FolderTiles::FolderTiles(const Surface& surface, FolderRun run, double side)
    : m_run(std::move(run)), m_pixels(std::clamp(64 * int(std::ceil(side * surface.density() / 64)), 64, 384))
{
}

TileOrder FolderTiles::whole(const QString& photo) const
{
    return {cacheKey(m_run.key, photo, m_pixels), [=, run = m_run, pixels = m_pixels](CacheAccess& access) {
                PhotoTile tile = readTile(run, photo, access);
                const InputGeometry geometry = tileGeometry(run, tile.image);
                if (const Model& model = *run.model->model; run.spec.distortions.any())
                    tile.image = withInputShown(tile.image,
                                                distort(model, modelInput(model, tile.image, run.spec.inputSize),
                                                        run.spec.distortions, access.progress()),
                                                model.recipe);
                tile.image = alteredPhoto(reducedTo(tile.image, tileSize(geometry, pixels)), geometry,
                                          run.spec.experiments, run.model->blank);
                return tile;
            }};
}

TileOrder FolderTiles::withMap(const QString& photo, Method method, int classIndex) const
{
    return {cacheKey(m_run.readOutKey, photo, m_pixels, int(method), classIndex),
            [=, all = m_run, pixels = m_pixels](CacheAccess& access) {
                const auto run = all.runOf(access, photo, method == Method::Relevance || method == Method::GradCam);
                const PatchMap map = usualExplanation(access, run, method, classIndex);
                const QSize size = tileSize(run->geometry, pixels);
                Figure figure{QSizeF(size) * 128 / pixels, size, Qt::black};
                const FigureSpec looks{.simple = true};
                drawMap({{figure, Theme::of(false)}, access, run->picture(), looks},
                        {{QPointF(), figure.size}, run->geometry}, map, colourScale(map, looks, Look::Heat), 0);
                return PhotoTile{toImage(figure), warnsOfBurnedInText(access.warnings())};
            }};
}

TileOrder FolderTiles::around(const QString& photo, const std::vector<int>& patches, int patchSize) const
{
    return {cacheKey(m_run.key, photo, m_pixels, "around", patchSize,
                     QString::number(qHashRange(patches.begin(), patches.end()))),
            [=, run = m_run, pixels = m_pixels](CacheAccess& access) {
                PhotoTile tile = readTile(run, photo, access);
                const QRect whole = tile.image.rect();
                const PhotoFrame frame{whole, tileGeometry(run, tile.image).withPatchSize(patchSize)};
                const Grid grid = frame.geometry.grid();
                QRectF box;
                PatchSet chosen(grid.count());
                for (const int patch : patches) {
                    box |= frame.patchRect(grid.patch(patch));
                    chosen[patch] = true;
                }
                const QSizeF wanted =
                    (box.size() + 2.5 * frame.patchRect({}).size()).expandedTo(5 * frame.patchRect({}).size());
                const int side = std::clamp(qRound(std::max(wanted.width(), wanted.height())), 1,
                                            std::min(whole.width(), whole.height()));
                const QRect crop(std::clamp(qRound(box.center().x() - side / 2.0), 0, whole.width() - side),
                                 std::clamp(qRound(box.center().y() - side / 2.0), 0, whole.height() - side), side,
                                 side);

                Figure figure{{96, 96}, {pixels, pixels}, Qt::black};
                const QRectF square(QPointF(), figure.size);
                const double scale = square.width() / side;
                figure.add(Picture{square, 0, {{reducedTo(tile.image.copy(crop), figure.pixels), square}}});
                drawOutline(figure, {{-scale * QPointF(crop.topLeft()), scale * QSizeF(whole.size())}, frame.geometry},
                            chosen, mark::hover);
                tile.image = toImage(figure);
                return tile;
            }};
}

} // namespace vitrine
