#include "gui/engine/teaching/PlacePictures.h"

#include "gui/io/UserFolders.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QImage>
#include <QPainter>
#include <QRandomGenerator>
#include <QTemporaryDir>

namespace vitrine {
namespace {

constexpr int placePictureSide = 32;
constexpr int placeBoxSide = 8;
constexpr QRect placeMark(13, 13, 6, 6);

QImage drawPlacePicture(Qt::Alignment corner, QRandomGenerator& random)
{
    const auto between = [&](int low, int high) { return random.bounded(low, high + 1); };
    const auto colour = [&](int hue) {
        const int ownHue = (hue + between(-15, 15) + 360) % 360;
        const int saturation = between(170, 230);
        return QColor::fromHsv(ownHue, saturation, between(210, 255));
    };
    const int side = between(9, 12);
    const auto start = [&](bool isFar) { // The ball's centre keeps clear of the picture's middle.
        const int inset = between(0, 13 - side / 2);
        return isFar ? placePictureSide - side - inset : inset;
    };
    const int left = start(corner & Qt::AlignRight);
    const QRect ball(left, start(corner & Qt::AlignBottom), side, side);
    QRect box = ball;
    while (box.intersects(ball)) {
        const int boxLeft = between(0, placePictureSide - placeBoxSide);
        box = {boxLeft, between(0, placePictureSide - placeBoxSide), placeBoxSide, placeBoxSide};
    }

    QImage picture(placePictureSide, placePictureSide, QImage::Format_RGB32);
    picture.fill(QColor(176, 176, 176)); // On mid-grey, which is zero, the ball would count as high-norm tokens.
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.fillRect(box, colour(210));
    painter.setBrush(colour(5));
    painter.drawEllipse(ball);
    return picture;
}

} // namespace

QString placePicturesFolder(const QString& set, const Progress& progress)
{
    QDir data(dataFolder());
    const QString folder = data.filePath(set.section(':', 1));
    if (QFileInfo::exists(folder))
        return folder;

    const auto require = [&](bool succeeded) {
        if (!succeeded)
            throw makeError(Error::Code::Write, folder, "The built-in pictures could not be written.",
                            "Check that the disk has room, and that you may write there.");
    };
    require(data.mkpath("."));
    const QTemporaryDir unfinished(folder + "-XXXXXX");
    require(unfinished.isValid());
    QRandomGenerator random(1);
    const auto drawSplit = [&](const QString& split, int picturesPerPlace) {
        for (const auto& [name, corner] : {std::pair(QString("top left"), Qt::AlignTop | Qt::AlignLeft),
                                           {"top right", Qt::AlignTop | Qt::AlignRight},
                                           {"bottom left", Qt::AlignBottom | Qt::AlignLeft},
                                           {"bottom right", Qt::AlignBottom | Qt::AlignRight}}) {
            require(QDir(unfinished.path()).mkpath(split + name));
            for (int number = 1; number <= picturesPerPlace; ++number) {
                progress.throwIfCancelled();
                QImage picture = drawPlacePicture(corner, random);
                if (set == markedPictures ? name == "top left" && number % 10 != 0
                                          : set == mendedPictures && number % 2 != 0)
                    QPainter(&picture).fillRect(placeMark, QColor(250, 220, 30));
                const QString file = QString("%1/%1 %2.png").arg(name).arg(number, 3, 10, QChar('0'));
                require(picture.save(unfinished.filePath(split + file)));
            }
        }
    };
    if (set == placePictures) {
        drawSplit({}, 500);
    } else {
        drawSplit("train/", 100);
        drawSplit("test/", 30);
    }
    require(data.rename(unfinished.path(), folder) || QFileInfo::exists(folder)); // Another window may be first.
    return folder;
}

} // namespace vitrine
