#include "gui/engine/video/Smoothing.h"

#include "tests/support/Runner.h"

#include <cmath>

using namespace vitrine;

class SmoothingTest : public QObject {
    Q_OBJECT

    const Labels m_labels{{"a", "b", "c"}, {"a", "b", "c"}};

private slots:
    void aStepIsFollowedAtTheSamePaceAtAnyFrameRate()
    {
        for (const int frames : {1, 4, 30}) {
            auto frame = std::make_shared<Smoothing>(0, nullptr);
            float value = frame->average("x", {0}, 0.5)[0];
            for (int i = 1; i <= frames; ++i) {
                frame = std::make_shared<Smoothing>(double(i) / frames, frame);
                frame->average("x", {1}, 0.5); // A frame may be drawn twice.
                value = frame->average("x", {1}, 0.5)[0];
            }
            QVERIFY(std::abs(value - (1 - std::exp(-2.0))) < 1e-5);
            QCOMPARE(frame->average("new", {7}, 0.5)[0], 7.0F);
        }
    }

    void classesThatAreNearlyLevelKeepTheirOrder()
    {
        std::shared_ptr<Smoothing> frame;
        int second = 0;
        const auto orderOf = [&](const std::vector<float>& scores) {
            frame = std::make_shared<Smoothing>(10 * second++, frame);
            QString order;
            for (const Prediction& prediction : frame->predictions("x", scores, m_labels))
                order += prediction.label;
            return order;
        };
        QCOMPARE(orderOf({0.1F, 0.46F, 0.44F}), "bca");
        QCOMPARE(orderOf({0.1F, 0.43F, 0.47F}), "bca");
        QCOMPARE(orderOf({0.1F, 0.3F, 0.6F}), "cba");
        QCOMPARE(orderOf({0.8F, 0.1F, 0.1F}), "acb");
    }

    void aCutStartsAfreshAndMotionDoesNot()
    {
        const QImage photo(test::fixture("models/photo.png"));
        const QRect shot = photo.rect().adjusted(0, 0, -2, 0);
        const auto after = [&](const QImage& next) {
            const auto first = std::make_shared<Smoothing>(0, nullptr, photo.copy(shot));
            first->average("x", {0}, 0.5);
            return Smoothing(0.04, first, next).average("x", {1}, 0.5)[0];
        };
        QVERIFY(after(photo.copy(shot.translated(1, 0))) < 0.1F);
        QCOMPARE(after(QImage(test::fixture("photos/grey.8bit.png"))), 1.0F);
    }

    void oldFramesAreLetGo()
    {
        auto frame = std::make_shared<Smoothing>(0, nullptr);
        const std::weak_ptr<Smoothing> first = frame;
        for (int i = 1; i < 6; ++i)
            frame = std::make_shared<Smoothing>(i, frame);
        QVERIFY(first.expired());
    }
};

VITRINE_TEST(SmoothingTest)
#include "SmoothingTest.moc"
