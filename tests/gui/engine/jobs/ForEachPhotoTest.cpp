#include "gui/engine/ForEachPhoto.h"

#include "tests/support/Scenes.h"

#include <QSemaphore>

using namespace vitrine;
using namespace vitrine::test;

class ForEachPhotoTest : public QObject {
    Q_OBJECT

private slots:
    void theNextPhotoIsReadDuringTheWorkOnThisOne()
    {
        QSemaphore reads;
        const auto read = [&](int index, Warnings&) {
            reads.release();
            return QImage(index + 1, 1, QImage::Format_RGB888);
        };
        QList<int> widths;
        forEachPhoto({.count = 3, .read = read, .prepare = [&] { reads.acquire(); }},
                     [&](int index, const QImage& pixels) {
                         QVERIFY(index == 2 || reads.tryAcquire(1, 60'000));
                         widths << pixels.width();
                     });
        QCOMPARE(widths, (QList{1, 2, 3}));
    }

    void aBadPhotoFailsAloneAndAQuestionStopsAll()
    {
        const QString good = fixture("models/photo.png");
        QList<int> done;
        QList<int> failed;
        const PhotoBatch batch{.count = 3,
                               .read = readerOf({good, "missing.png", good}, {}),
                               .failed = [&](int index, const Error&) { failed << index; }};
        QCOMPARE(forEachPhoto(batch, [&](int index, const QImage&) { done << index; }), 1);
        QCOMPARE(done, (QList{0, 2}));
        QCOMPARE(failed, QList{1});
        VERIFY_REFUSED(forEachPhoto(batch,
                                    [](int, const QImage&) {
                                        throw Error("", {{"levels", "Which?"}});
                                    }),
                       "Which?");
    }
};

VITRINE_TEST(ForEachPhotoTest)
#include "ForEachPhotoTest.moc"
