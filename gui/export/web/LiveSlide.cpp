#include "gui/export/web/Slides.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"

#include <QJsonArray>

namespace vitrine {
namespace {

QString flagValue(const char* flag, const FigureSpec& spec)
{
    return settingForFlag(flag).get({.figure = spec});
}

/// Asks a view what it says in each state that a reader can reach.
class LiveWords {
public:
    /// `caption` gives the sentences, and `map` the colour bar's words.
    LiveWords(const Scene& scene, CacheAccess& access, const QString& caption, const QString& map, bool hasHeads)
        : m_sheet(scene.sheet), m_resolved(inView(scene, caption), access, OutOfRange::Clamp),
          m_map(dynamic_cast<const MapView&>(viewNamed(map))), m_hasHeads(hasHeads)
    {
        m_resolved.whyUnavailable.clear();
    }

    QJsonObject store()
    {
        const FigureSpec spec = input().spec;
        const Selection start = input().at;
        const QString title = m_resolved.caption().title;
        QJsonObject words;
        for (const Direction direction : {Direction::LooksAt, Direction::AttendedBy}) {
            input().spec.direction = direction;
            if (direction == Direction::LooksAt || m_map.accepts(setting::direction))
                words[flagValue("direction", input().spec)] =
                    QJsonObject{{"layers", forLayers(start.firstLayer)}, {"queries", forQueries()}};
        }
        return {{"title", title},
                {"firstLayer", start.firstLayer},
                {"hidesHighNorm", start.hidesHighNorm},
                {"fusion", flagValue("fusion", spec)},
                {"discard", spec.discard},
                {"sharesScale", spec.sharedScale},
                {"words", words}};
    }

private:
    static Scene inView(Scene scene, const QString& view)
    {
        scene.figure.view = view;
        return scene;
    }

    ViewInput& input() { return m_resolved.inputs[0]; }

    /// Returns the query's name as the view's subtitle has it.
    QString nameOfQuery()
    {
        return m_map.spansLayers() ? tokenName(input().geometry(), input().at.token) : queryName(input());
    }

    /// Returns, for each layer, a subtitle for each head or one for all of them.
    QJsonArray forLayers(int firstLayer)
    {
        Selection& at = input().at;
        QJsonArray layers;
        for (at.layer = 0; at.layer < input().run->shape().layers; ++at.layer) {
            at.firstLayer = std::min(firstLayer, at.layer);
            QJsonArray heads;
            for (int head = 0; head < (m_hasHeads ? input().run->shape().heads : 1); ++head) {
                at.head = m_hasHeads ? std::optional(head) : std::nullopt;
                QJsonObject cell{{"subtitle", m_resolved.caption().subtitle.text().replace(nameOfQuery(), "{}")}};
                if (const QString whyUnavailable = m_map.whyUnavailable(input()); !whyUnavailable.isEmpty())
                    cell["whyUnavailable"] = whyUnavailable;
                heads << cell;
            }
            layers << heads;
        }
        return layers;
    }

    /// The mean, each token before the patches, and any patch.
    QJsonArray forQueries()
    {
        Selection& at = input().at;
        at.firstLayer = at.layer = 0;
        const int prefix = input().geometry().prefix.count();
        QJsonArray queries;
        for (int token = meanOfPatches; token <= prefix; ++token) {
            at.token = token;
            at.patch = token == prefix ? std::optional(Patch()) : std::nullopt;
            const MapView::Map map = m_map.map(input());
            QJsonObject words = storeSentences(m_resolved.caption(), m_sheet);
            words["name"] = at.patch ? QString() : nameOfQuery();
            words["label"] = map.label;
            words["elsewhere"] = prefix > 0 ? map.elsewhere : QString();
            words["look"] =
                flagValue("look", input().spec.look == Look::Auto ? FigureSpec{.look = map.look} : input().spec);
            queries << words;
        }
        return queries;
    }

    Sheet m_sheet;
    ResolvedScene m_resolved;
    const MapView& m_map;
    bool m_hasHeads;
};

/// Where the viewer starts, and where it goes when a reader first turns from rollout to attention or back.
QJsonObject storePlace(const Selection& at)
{
    return {{"layer", at.layer}, {"head", at.head.value_or(0)}, {"token", at.token}};
}

/// "RRGGBB" for each of the 256.
QString storeColours(ColourMap map)
{
    QString text;
    for (const QRgb colour : colourTable(map))
        text += QColor(colour).name().mid(1);
    return text;
}

QJsonObject storePredictions(const Run& run, const Sheet& sheet)
{
    QJsonArray rows;
    for (const Prediction& prediction : run.predictions(sheet.hasPredictions ? sheet.top : 0)) {
        QJsonObject row{{"label", prediction.label}, {"text", classScoreText(prediction.score, run.shape().scoring)}};
        if (!run.isRaw())
            row["share"] = prediction.score;
        rows << row;
    }
    return {{"heading", run.model->classesHeading()},
            {"model", (run.model->checkpoint ? run.model->checkpoint : run.model)->title},
            {"rows", rows}};
}

} // namespace

bool isLiveOnPage(const Scene& scene, CacheAccess& access)
{
    const View* view = namedView(scene.figure); // Every view that a plain ViT opens on is live.
    return scene.kind() == SceneKind::View && !tryGetModel(access, scene.run)->shape.hasStages() &&
           !scene.run.distortions.any() && scene.figure.layer != FigureSpec::poolLayer &&
           !movesThroughTraining(scene) &&
           (!view || (view->info().onWebPage != View::Info::OnWebPage::Still &&
                      view->info().onWebPage <= View::Info::OnWebPage::Heads &&
                      !(view->accepts(setting::sortsByVote) && scene.figure.sortsByVote)));
}

QJsonObject storeLiveSlide(const Scene& scene, const ResolvedScene& resolved)
{
    const ViewInput& input = resolved.inputs[0];
    using OnWebPage = View::Info::OnWebPage;
    const OnWebPage own = resolved.view->info().onWebPage;
    const bool isRollout = own == OnWebPage::Rollout;

    Scene other = scene;
    other.figure.view = (isRollout ? headsView() : rolloutView()).name();
    other.figure.firstLayer = other.figure.layer = 0;
    const Selection otherStart = ResolvedScene(other, input.access, OutOfRange::Clamp).inputs[0].at;

    const auto words = [&](const View& caption, const View& map, bool hasHeads) {
        return LiveWords(scene, input.access, caption.name(), map.name(), hasHeads).store();
    };
    return {{"view", isRollout       ? "rollout"
                     : input.at.head ? "heads"
                                     : "attention"},
            {"direction", flagValue("direction", input.spec)},
            {"rolloutStart", storePlace(isRollout ? input.at : otherStart)},
            {"attentionStart", storePlace(isRollout ? otherStart : input.at)},
            {"readOutToken", readOutToken(input.run->shape())},
            {"views", QJsonObject{{"rollout", words(rolloutView(), rolloutView(), false)},
                                  {"attention", words(attentionView(), attentionView(), false)},
                                  {"heads", words(own == OnWebPage::Heads ? headsView() : attentionView(),
                                                  attentionView(), true)}}},
            {"colours", storeColours(input.spec.colourMap)},
            {"spotlightColours", storeColours(ColourMap::Grey)},
            {"opacity", input.spec.opacity},
            {"outline", input.spec.outline},
            {"isSimple", input.spec.simple},
            {"hasGrid", input.spec.grid},
            {"hasColourBar", scene.sheet.hasColourBar},
            {"predictions", storePredictions(*input.run, scene.sheet)}};
}

} // namespace vitrine
