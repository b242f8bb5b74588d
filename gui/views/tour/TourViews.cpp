#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/Words.h"
#include "gui/scene/Text.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/tour/Step.h"

namespace vitrine {
namespace {

std::optional<Error> lacksPoolingHead(const LoadedModel& model)
{
    if (model.shape.poolsByAttention())
        return std::nullopt;
    return makeError(Error::Code::Model, model.title, "This model does not pool its patches by attention.",
                     "Choose SigLIP, or go on to the read-out.");
}

class TourView : public View {
public:
    explicit TourView(const tour::Stop& stop)
        : View({.name = stop.name,
                .label = "Tour",
                .page = Page::Tour,
                .settings = stop.settings,
                .axis = stop.axis,
                .unsuitable = stop.unsuitable}),
          m_stop(stop)
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        const ModelShape& shape = run->shape();

        Selection at{
            .layer = std::max(0, shape.layers / 2 - 1), .head = 2 * shape.heads / 3, .token = readOutToken(shape)};
        if (accepts(setting::query) && spec.query.kind == Query::Kind::Auto)
            at.token =
                run->geometry.token(centralPeak(rolloutOf(access, run, at.token, {.lastLayer = shape.layers - 1})));
        if (accepts(setting::key))
            at.key = tour::bestNearbyKey(*run, applyChoices(at, spec, *run, OutOfRange::Clamp));
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        if (accepts(setting::query) && !input.at.patch && m_stop.number < tour::firstTokenStep)
            return "This step follows a patch, since no other token has pixels.";
        if (accepts(setting::query) && input.at.token == meanOfPatches)
            return "The tour follows one token, not the mean of all.";
        const bool isInBlock = accepts(setting::layer) && m_stop.fill != tour::fillLayers;
        return isInBlock ? silence(input, m_stop.fill != tour::fillScores && m_stop.fill != tour::fillValues)
                         : QString();
    }

    Caption caption(const ViewInput& input) const override
    {
        const tour::Script script(m_stop.name, *input.run, input.at);
        Phrases where = tour::stopPlace(tour::stopIndex(m_stop.name), *input.run->model).toLower();
        where.addAside({accepts(setting::layer) ? QString("layer %1").arg(input.at.layer + 1) : "",
                        accepts(setting::head) ? QString("head %1").arg(input.at.headId().head + 1) : ""});
        return {.title = script["title"],
                .subtitle = where,
                .shows = script["text"].simplified(),
                .brief = script["brief"].isEmpty() ? script["text"].section('\n', 0, 0).simplified() : script["brief"]};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        tour::drawStep(pane, area, tour::stepFor(m_stop, pane.input));
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return tour::stepHeight(input, tour::stepFor(m_stop, input), width);
    }

    RawValues values(const ViewInput& input) const override
    {
        const tour::Numbers result = tour::stepFor(m_stop, input).result;
        return {{"index"}, {int(result.size())}, result};
    }

private:
    const tour::Stop& m_stop;
};

} // namespace

namespace tour {

const std::vector<Stop>& stops()
{
    static const SettingList block{setting::query, setting::layer};
    static const SettingList head{setting::query, setting::layer, setting::head};
    static const SettingList key{setting::query, setting::layer, setting::head, setting::key};
    static const std::vector<Stop> table{
        {"tour-patches", 1, {setting::query, setting::apart}, separationAxis(), fillPatches},
        {"tour-embedding", 2, {setting::query}, nullptr, fillEmbedding},
        {"tour-position", 3, {setting::query}, nullptr, fillPosition},
        {"tour-norm", 4, block, layerAxis(), fillAttentionNorm},
        {"tour-attention", 5, key, layerAxis(), fillScores},
        {"tour-values", 5, key, layerAxis(), fillValues},
        {"tour-join", 5, head, layerAxis(), fillJoin},
        {"tour-mlp-norm", 6, block, layerAxis(), fillMlpNorm},
        {"tour-mlp", 6, block, layerAxis(), fillWiden},
        {"tour-narrow", 6, block, layerAxis(), fillNarrow},
        {"tour-layers", 6, block, layerAxis(), fillLayers},
        {"tour-pool", 7, {setting::head}, nullptr, fillPooling, lacksPoolingHead},
        {"tour-readout", 7, {}, nullptr, fillReadOut},
        {"tour-text", 8, {setting::classNames, setting::classIndices}, nullptr, fillText, lacksWords},
        {"tour-cosine", 8, {setting::classNames, setting::classIndices}, nullptr, fillCosine, lacksWords},
        {"tour-classes", 8, {setting::temperature}, nullptr, fillClasses},
    };
    return table;
}

int stopIndex(const QString& view)
{
    const auto found = std::ranges::find(stops(), view, &Stop::name);
    return found == stops().end() ? -1 : int(found - stops().begin());
}

QString stopPlace(int index, const LoadedModel& model)
{
    const int number = stops()[index].number;
    const auto isPart = [&](const Stop& stop) { return stop.number == number && stop.suits(model); };
    const auto parts = std::ranges::count_if(stops(), isPart);
    const auto before = std::count_if(stops().begin(), stops().begin() + index, isPart);
    return QString("Step %1 of %2").arg(number).arg(stepCount) +
           (parts > 1 ? QString(", part %1 of %2").arg(before + 1).arg(parts) : QString());
}

Step stepFor(const Stop& stop, const ViewInput& input)
{
    Step step{Script(stop.name, *input.run, input.at)};
    stop.fill(step, input);
    step.table.note = step.script["note"];
    return step;
}

std::vector<const View*> stopViews()
{
    static const std::vector<TourView> all(stops().begin(), stops().end());
    std::vector<const View*> pointers;
    pointers.reserve(all.size());
    for (const TourView& view : all)
        pointers.push_back(&view);
    return pointers;
}

} // namespace tour
} // namespace vitrine
