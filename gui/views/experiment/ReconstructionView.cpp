#include "gui/views/experiment/ReconstructionView.h"

#include "core/model/Decoder.h"
#include "core/model/Reconstruction.h"
#include "core/model/Trace.h"
#include "gui/draw/InputImage.h"
#include "gui/draw/Marks.h"
#include "gui/scene/Text.h"
#include "gui/views/parts/AlteredPhoto.h"
#include "gui/views/parts/MapPicture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace vitrine {
namespace {

constexpr double reconstructionHeading = 26;
constexpr double reconstructionGap = 14;

std::optional<Error> lacksDecoder(const LoadedModel& model)
{
    if (model.shape.hasDecoder)
        return std::nullopt;
    return makeError(Error::Code::Usage, "--view", model.title + " has no decoder, so it cannot fill in patches.",
                     "Choose a masked autoencoder, such as mae-b16.");
}

/// The experiments that are asked for, whose mask also has the patches that are hidden at random.
Experiments hidingExperiments(const ViewInput& input)
{
    Experiments experiments = input.asked.experiments;
    const Grid grid = input.geometry().grid();
    checkExperiments(experiments, grid);
    PatchSet hidden(grid.count());
    for (const auto& patches : {std::exchange(experiments.masked, {}),
                                randomPatches(grid, hiddenShareOf(input.asked, input.spec), input.spec.hiddenSeed)}) {
        for (const Patch patch : patches)
            hidden[grid.index(patch)] = true;
    }
    for (int index = 0; index < grid.count(); ++index) {
        if (hidden[index])
            experiments.masked.push_back(grid.patch(index));
    }
    return experiments;
}

/// May throw Pending.
std::shared_ptr<const Reconstruction> reconstructionOf(const ViewInput& input)
{
    RunSpec spec = input.asked;
    spec.experiments = hidingExperiments(input);
    return input.access.require(cacheKey("reconstruction", input.run->key, traceSettingsKey(*input.run->model, spec)),
                                [run = input.run, experiments = spec.experiments](CacheAccess& waiting) {
                                    return reconstruct(*run->model->model, run->trace->input(), experiments,
                                                       waiting.progress());
                                });
}

/// Three pictures of that aspect, each under its heading: in a row, in a column, or two small ones beside or
/// above the last.
std::array<QRectF, 3> placeReconstruction(const QRectF& area, double aspect)
{
    const double gap = reconstructionGap;
    const double above = reconstructionHeading;
    const auto at = [&](double x, double y, double width) {
        return QRectF(std::round(x), std::round(y + above), std::round(width), std::round(width / aspect));
    };
    const double inRow = std::min((area.width() - 2 * gap) / 3, (area.height() - above) * aspect);
    const double inColumn = std::min(area.width(), ((area.height() - 2 * gap) / 3 - above) * aspect);
    const double small =
        std::min((area.width() - gap - (gap + above) * aspect) / 3, ((area.height() - gap) / 2 - above) * aspect);
    const double large = 2 * small + (gap + above) * aspect;
    const double inPair =
        std::min((area.width() - gap) / 2, (area.height() - 2 * above - gap - gap / aspect) * aspect / 3);

    const std::array<std::array<QRectF, 3>, 4> layouts{
        {{at(0, 0, inRow), at(inRow + gap, 0, inRow), at(2 * (inRow + gap), 0, inRow)},
         {at(0, 0, inColumn), at(0, inColumn / aspect + above + gap, inColumn),
          at(0, 2 * (inColumn / aspect + above + gap), inColumn)},
         {at(0, 0, small), at(0, small / aspect + above + gap, small), at(small + gap, 0, large)},
         {at(0, 0, inPair), at(inPair + gap, 0, inPair), at(0, inPair / aspect + above + gap, 2 * inPair + gap)}}};
    // The size of the small pictures counts for more than that of the last.
    std::array<QRectF, 3> best = std::ranges::max(layouts, {}, [](const std::array<QRectF, 3>& rects) {
        return rects[0].width() * std::sqrt(std::max(0.0, rects[2].width()));
    });
    const QRectF whole = (best[0] | best[1] | best[2]).adjusted(0, -above, 0, 0);
    for (QRectF& rect : best)
        rect.translate((area.center() - whole.center()).toPoint());
    return best;
}

/// Lets the pointer mark one patch in all three pictures, and paint it out.
Hotspot brushOver(const std::array<PhotoFrame, 3>& frames, int index, const std::vector<int>& sources)
{
    const PhotoFrame frame = frames[index];
    Hotspot brush{frame.rect, [=](QPointF point) {
                      return Hover{.marks = [=, patch = frame.patchAt(point)](Figure& overlay) {
                          for (const PhotoFrame& each : frames) {
                              if (patch)
                                  drawMarker(overlay, each.patchRect(*patch), mark::hover);
                          }
                      }};
                  }};
    brush.paints = [=, grid = frame.geometry.grid()](QPointF point) {
        const auto patch = frame.patchAt(point);
        return patch ? std::optional(grid.patch(sources[grid.index(*patch)])) : std::nullopt;
    };
    return brush;
}

class ReconstructionView : public View {
public:
    ReconstructionView()
        : View({.name = "reconstruction",
                .label = "Reconstruction",
                .page = Page::Experiment,
                .settings = {setting::hiddenShare, setting::hiddenSeed, setting::grid},
                .unsuitable = lacksDecoder})
    {
    }

    RunSpec baseRun(RunSpec spec) const override
    {
        spec.experiments = {};
        return spec;
    }

    Caption caption(const ViewInput& input) const override
    {
        QStringList phrases = experimentPhrases(input.asked);
        if (const double share = hiddenShareOf(input.asked, input.spec); share > 0)
            phrases.prepend(QString("%1% hidden with seed %2").arg(100 * share).arg(input.spec.hiddenSeed));
        return {"Reconstruction", phrases.isEmpty() ? Phrases("nothing is hidden yet") : phrases,
                "The encoder never gets the grey patches. A small decoder predicts their pixels from the others: "
                "this task, with no labels, is all that the model was trained on.",
                input.run->model->model->decoder->predictsStandardised
                    ? "This model predicts only each patch's pattern. Its mean and contrast are taken from the hidden "
                      "pixels, which flatters it."
                    : "It predicts the average of what could be there, so it blurs where it is unsure. It does not "
                      "recover what was hidden."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        Figure& figure = pane.figure;
        const InputGeometry& geometry = input.geometry();
        const Experiments hiding = hidingExperiments(input);
        Experiments shown = hiding;
        shown.masked.clear();
        std::shared_ptr<const Reconstruction> result;
        try {
            result = reconstructionOf(input);
        } catch (const Pending&) { // The brush is drawn at once, and what fills it when that is ready.
        }

        const std::array<QRectF, 3> rects =
            placeReconstruction(area, PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen));
        std::array<PhotoFrame, 3> frames;
        std::ranges::transform(rects, frames.begin(), [&](const QRectF& rect) {
            return PhotoFrame{rect, geometry, PhotoFrame::Extent::Seen};
        });
        const int patches = geometry.grid().count();
        const QStringList titles{"Photo", "What the model saw", "Its reconstruction"};
        const QStringList notes{{},
                                QString("%1 of %2 patches").arg(patches - std::ssize(hiding.masked)).arg(patches),
                                !result ? "Running…"
                                : hiding.masked.empty()
                                    ? QString()
                                    : QString("mean squared error %1").arg(result->loss, 0, 'f', 3)};

        figure.startGroup(area);
        for (int i = 0; i < 3; ++i) {
            const QRectF rect = rects[i];
            const double y = rect.top() - reconstructionHeading + 9;
            const double taken = figure.text({rect.left(), y}, titles[i], pane.strong(14), Align::Left, rect.width());
            const auto fits = [&](const QString& note) {
                return textWidth(note, pane.muted()) <= rect.width() - taken - 10;
            };
            const QString brief = QString(notes[i]).replace("mean squared error", "MSE").remove(" patches");
            if (fits(brief))
                figure.text({rect.right(), y}, fits(notes[i]) ? notes[i] : brief, pane.muted(), Align::Right);
            if (i == 2 && result) {
                const QImage filled = imageOfPixels(result->filled, input.run->model->model->recipe);
                figure.add(Picture{rect, 6 / figure.zoom.scale, {{filled, rect}}});
                figure.group().frames.push_back(frames[i]);
            } else {
                drawInput(pane, frames[i], i == 0 ? shown : hiding);
            }
            if (input.spec.grid)
                drawGrid(figure, frames[i]);
            figure.group().hotspots.push_back(brushOver(frames, i, shuffledPatches(geometry.grid(), hiding)));
        }
        figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
        return std::ceil(1.5 * width / aspect) + 2 * reconstructionHeading + reconstructionGap;
    }

    RawValues values(const ViewInput& input) const override
    {
        const auto result = reconstructionOf(input);
        const Size size = input.geometry().input;
        const Matrix& pixels = result->predicted;
        return {{"channel", "y", "x"}, {3, size.height, size.width}, {pixels.data(), pixels.data() + pixels.size()}};
    }
};

} // namespace

double hiddenShareOf(const RunSpec& run, const FigureSpec& figure)
{
    constexpr double asInTraining = 0.75;
    return figure.hiddenShare.value_or(run.experiments.masked.empty() ? asInTraining : 0);
}

const View& reconstructionView()
{
    static const ReconstructionView view;
    return view;
}

} // namespace vitrine
