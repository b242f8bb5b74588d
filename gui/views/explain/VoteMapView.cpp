#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/explain/VoteParts.h"

namespace vitrine {
namespace {

bool sumsAllLayers(const FigureSpec& spec)
{
    return spec.layer == 0 && spec.head == 0;
}

/// All layers together, and then each by itself.
class AllOrOneLayerAxis : public PlaybackAxis {
public:
    QString name(const Scene& scene) const override { return layerAxis()->name(scene); }
    QStringList stops(const Run& run) const override
    {
        return QStringList{"All"} + (run.shape().hasStages() ? QStringList() : layerAxis()->stops(run));
    }

    int stopOf(const Scene& scene, const Selection& at, const Run& run) const override
    {
        return sumsAllLayers(scene.figure) ? 0 : 1 + layerAxis()->stopOf(scene, at, run);
    }

    void goTo(Scene& scene, const Run&, int stop) const override
    {
        scene.figure.layer = stop;
        if (stop == 0)
            scene.figure.head = 0;
    }

    Frames frames(const Selection& at, const Run& run) const override
    {
        return run.shape().hasStages() ? Frames{1, tickMilliseconds(), [](Scene&, int) {}}
                                       : layerAxis()->frames(at, run);
    }
};

const PlaybackAxis* allOrOneLayerAxis()
{
    static const AllOrOneLayerAxis axis;
    return &axis;
}

class VoteMapView : public MapView {
public:
    VoteMapView()
        : MapView({.name = "vote-map",
                   .label = "Vote map",
                   .page = Page::Explain,
                   .settings = {setting::classNames, setting::classIndices, setting::layer, setting::head,
                                setting::look, setting::opacity, setting::grid, setting::simple},
                   .mainControls = {setting::head, setting::opacity},
                   .axis = allOrOneLayerAxis(),
                   .unsuitable = lacksVoteMap,
                   .showsVotes = true,
                   .needs = Needs::Nothing})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        if (input.run->shape().hasStages() && !sumsAllLayers(input.spec))
            return "This model's votes come from the places of its last grid, and not from single layers or heads.";
        return sumsAllLayers(input.spec) ? QString() : silence(input, !input.at.head);
    }

    Caption caption(const ViewInput& input) const override
    {
        const Phrases classes = input.spec.classCount() > 1 ? "for two classes" : input.forClassPhrases();
        if (input.run->shape().hasStages())
            return {"Vote map", classes,
                    "The head reads the mean of these places, so each has an exact share of the logit: red for the "
                    "class, and blue against it.",
                    "A late place can feel the whole photo, so its vote need not come from its own pixels."};
        const QString heads = input.at.head ? QString("head %1").arg(*input.at.head + 1) : "all heads";
        return {"Vote map",
                {classes, sumsAllLayers(input.spec) ? "" : QString("layer %1").arg(input.at.layer + 1), heads},
                "Attention took votes for this class from the red patches, and votes against it from the blue ones.",
                "These are direct effects only, and a late token need not hold its own patch's pixels."};
    }

    Map map(const ViewInput& input) const override
    {
        if (input.run->shape().hasStages())
            return {analyses::explanation(input, Method::Votes, input.at.classes[0]), Look::Heat, "Vote"};
        const auto parts = votesOf(input.access, input.run, input.at.classes[0]);
        const int layer = input.at.layer;
        return {input.at.head ? parts->map(input.at.headId())
                              : parts->mapOfLayers(sumsAllLayers(input.spec) ? 0 : layer, layer),
                Look::Heat, "Vote", "from " + prefixName(input.geometry().prefix)};
    }
};

} // namespace

const View& voteMapView()
{
    static const VoteMapView view;
    return view;
}

} // namespace vitrine
