#include "gui/draw/Card.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Predictions.h"

#include <cmath>

namespace vitrine {
namespace {

class PredictionsView : public View {
public:
    PredictionsView()
        : View({.name = "predictions",
                .label = "Predictions",
                .page = Page::Overview,
                .hidesPagePredictions = true,
                .listsClasses = true,
                .onWebPage = Info::OnWebPage::Photo,
                .needs = Needs::Nothing})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const Run& run = *input.run;
        const QString model = (run.model->checkpoint ? run.model->checkpoint : run.model)->title;
        const int classes = run.shape().classes;
        if (classes == 0)
            return {"Predictions", "none from " + model,
                    "This model describes a photo with a vector, and names no class."};
        if (run.isRaw())
            return {"Predictions", "from " + model,
                    "Each output is a quantity that the model estimates from the photo.",
                    "It gives no measure of how far off it may be."};
        if (run.model->words && run.shape().scoring == Scoring::Softmax)
            return {"Predictions",
                    {"from " + model, "among " + countText(classes, "word", "words")},
                    "Softmax shares 100% among these words, by how like the photo each one is.",
                    "One of them wins even if none fits, and another word would change every share."};
        return {"Predictions",
                {"from " + model, "among " + countText(classes, "class", "classes")},
                run.shape().scoring == Scoring::Softmax
                    ? "Softmax shares a probability of 1 among the model's classes, and these get the most."
                    : "The sigmoid gives each class a probability of its own, and these get the highest.",
                "The model knows only its own classes, and can be both confident and wrong."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const double aspect = PhotoFrame::aspect(pane.input.geometry(), PhotoFrame::Extent::Photo);
        const double listWidth = std::clamp(std::round(0.36 * area.width()), 220.0, 520.0);
        const double listHeight = std::min(shownCount * leastPitch, std::floor(area.height() / 2));
        const QRectF beside = fitted(aspect, area.adjusted(0, 0, -std::min(listWidth + gap, area.width() - 40), 0));
        const QRectF above = fitted(aspect, area.adjusted(0, 0, 0, -listHeight - gap / 2));
        const bool isBeside = beside.width() >= above.width();

        const PhotoFrame frame{isBeside ? beside : above, pane.input.geometry()};
        drawInput(pane, frame, pane.input.run->spec.experiments);
        if (isBeside) {
            drawList(pane, {beside.right() + gap, area.top(), listWidth, area.height()});
        } else {
            const double width = std::max(above.width(), std::min(area.width(), 320.0));
            drawList(pane, {std::round(area.center().x() - width / 2), above.bottom() + gap / 2, width, listHeight});
        }
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return std::ceil(width / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo)) + gap / 2 +
               shownCount * leastPitch;
    }

    RawValues values(const ViewInput& input) const override
    {
        return {{"class"}, {int(input.run->scores.size())}, input.run->scores};
    }

private:
    static constexpr int shownCount = 5;
    static constexpr double leastPitch = 38;
    static constexpr double gap = 32;

    /// As large as `area` allows, for the back of a room.
    static void drawList(const Pane& pane, const QRectF& area)
    {
        const Run& run = *pane.input.run;
        const auto predictions = run.predictions(std::clamp(int(area.height() / leastPitch), 1, shownCount));
        if (predictions.empty()) {
            drawNotice(pane, area, noClassesText);
            return;
        }
        const double count = double(predictions.size());
        const double pitch = std::floor(std::min(area.height() / count, std::max(leastPitch, area.width() / 5.5)));
        const double thickness = std::round(pitch / 7);
        double top = std::round(area.center().y() - pitch * count / 2);
        for (const Prediction& prediction : predictions) {
            const bool leads = &prediction == &predictions.front() && !run.isRaw();
            const QString score = pane.input.scoreText(prediction.score);
            TextStyle style = leads ? pane.strong(int(pitch / 4) + 9) : pane.plain(int(pitch / 4) + 5);
            while (style.size > 14 && textWidth(prediction.label + score, style) + 16 > area.width())
                --style.size;
            const double y = top + std::round(0.34 * pitch);
            const double taken = pane.figure.text({area.right(), y}, score, style, Align::Right);
            pane.figure.text({area.left(), y}, prediction.label, style, Align::Left, area.width() - taken - 16);

            QRectF bar(area.left(), top + std::round(0.68 * pitch), area.width(), run.isRaw() ? 1 : thickness);
            pane.figure.box(bar, bar.height() / 2, pane.colours.line);
            if (!run.isRaw()) {
                bar.setWidth(std::max(2.0, area.width() * prediction.score));
                pane.figure.box(bar, std::min(bar.width(), thickness) / 2, pane.colours.accent);
            }
            top += pitch;
        }
    }
};

} // namespace

const View& predictionsView()
{
    static const PredictionsView view;
    return view;
}

} // namespace vitrine
