#include "gui/engine/teaching/PlacePictures.h"
#include "gui/engine/teaching/ClassFolder.h"
#include "tests/support/Runner.h"

#include <QImage>

using namespace vitrine;

class PlacePicturesTest : public QObject {
    Q_OBJECT

    /// That of the red pixels' centre.
    static QString quarterOf(const QImage& picture)
    {
        QPointF sum;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                if (qRed(picture.pixel(x, y)) > qBlue(picture.pixel(x, y)) + 60)
                    sum += QPointF(x - 15.5, y - 15.5);
        return sum.isNull() ? QString() : QString(sum.y() < 0 ? "top" : "bottom") + (sum.x() < 0 ? " left" : " right");
    }

private slots:
    void everyPictureHasItsBallWhereItsClassSays()
    {
        const ClassFolder folder = readClassFolder(placePicturesFolder());
        QCOMPARE(folder.classes.size(), 4U);
        for (const auto& [name, photos] : folder.classes) {
            QCOMPARE(photos.size(), 500);
            for (const QString& photo : photos)
                QCOMPARE(quarterOf(QImage(photo)), name);
        }
    }
};

VITRINE_TEST(PlacePicturesTest)
#include "PlacePicturesTest.moc"
