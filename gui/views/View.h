#pragma once

#include "core/analysis/PatchMap.h"
#include "gui/draw/Figure.h"
#include "gui/draw/Surface.h"
#include "gui/draw/Theme.h"
#include "gui/scene/Setting.h"
#include "gui/views/Pages.h"
#include "gui/views/Phrases.h"
#include "gui/views/PlaybackAxis.h"

namespace vitrine {

/// What a view is asked to show.
struct ViewInput {
    CacheAccess& access;
    std::shared_ptr<const Run> run;
    FigureSpec spec;
    Selection at;
    RunSpec asked;                             ///< What the Scene asks for, where the view starts from another run.
    Source pairedPhoto = {};                   ///< The Scene's second photo, in a view that pairs photos; or empty.
    std::shared_ptr<const Photo> picture = {}; ///< A text slide has this, and no run.

    QString label(int classIndex) const { return isolated(run->labels->brief[classIndex]); }
    QString scoreText(double score) const { return classScoreText(score, run->shape().scoring); }
    /// Returns, for example: for “tabby”, 41.2%
    Phrases forClassPhrases() const
    {
        return {Phrase{"for “" + label(at.classes[0]) + "”", Phrase::Role::Class},
                Phrase{scoreText(run->listedScore(at.classes[0])), Phrase::Role::Score}};
    }
    /// What a score is called.
    QString scoreName() const { return run->isRaw() ? "output" : "probability"; }
    const Trace& trace() const { return *run->trace; }
    const InputGeometry& geometry() const { return run->geometry; }
    /// The selected layer's, on which the query lies.
    InputGeometry queryGeometry() const { return run->geometryAt(at.layer); }
    /// The selected layer's heads.
    int heads() const { return run->shape().stageOf(at.layer).heads; }
};

/// A Surface on which a view draws one input.
struct Pane : Surface {
    const ViewInput& input;

    Pane with(const ViewInput& other) const { return {Surface(*this), other}; }
};

struct Caption {
    QString title;
    Phrases subtitle;
    QString shows;             ///< One sentence on what it shows.
    QString caveat;            ///< One on what it does not prove.
    bool isTitleSlide = false; ///< A title slide has a large title.
    QString brief;             ///< Takes the place of a long `shows` under a figure on a slide.

    /// Returns the caption under the user's title, if there is one. A subtitle continues its own title, so that moves
    /// into it.
    Caption retitled(const QString& usersTitle) const;
};

/// A view's numbers, unscaled and row-major.
struct RawValues {
    QStringList axes;
    std::vector<int> shape;
    std::vector<float> values;
    /// A table has these, for its columns of text and then those of `values`. Each row of `values` has its texts.
    QStringList headings;
    QList<QStringList> texts;
};

/// One kind of figure. Adding one takes a file in its page's folder and a row in Views.cpp.
class View {
public:
    struct Info {
        QString name; ///< For --view. Lessons and figures store it, so it never changes.
        QString label;
        Page page;
        SettingList settings;     ///< These settings of a figure make a difference to the view.
        SettingList mainControls; ///< The side panel shows these. The others' controls are under "More".
        QString controlsHeading;  ///< This heading takes the place of the page's.
        const PlaybackAxis* axis = nullptr;
        /// Why it does not suit a model, if it does not. The window then does not offer it.
        std::optional<Error> (*unsuitable)(const LoadedModel&) = nullptr;
        bool showsSingleHeads = false;     ///< Never fused, and chosen by a click in the figure.
        bool comparesTwo = false;          ///< It sets two classes or two methods side by side by itself.
        bool followsOne = false;           ///< It takes one class and one method at most.
        bool sweeps = false;               ///< It chooses which layers and heads to silence.
        bool ignoresExperiments = false;   ///< It is drawn from runs without them.
        bool statesInputSize = false;      ///< The figure states it, so the caption need not.
        bool showsWeights = false;         ///< No experiment changes what it shows, so its caption names none.
        bool hidesPagePredictions = false; ///< They would be out of place beside it, or it draws them itself.
        bool usesGradients = false;        ///< Its run should keep what the backward pass needs.
        bool pairsPhotos = false;          ///< It draws both photos of a comparison itself.
        bool showsAllPhotos = false;       ///< The window gives it every open photo.
        bool listsClasses = false;         ///< The figure shows the classes' scores.
        bool showsVotes = false;           ///< Its map is red for a class and blue against it.
        bool showsInput = false;           ///< A grid takes the input as its column for this view.
        bool showsAllLayers = false;       ///< It has no place for one chosen head, which the Heads view then shows.
        /// A web page computes the view anew, as this kind. Those after Heads need the model in the page.
        enum class OnWebPage {
            Still,
            Rollout,
            Attention,
            Heads,
            Photo,
            Relevance,
            Experiment
        } onWebPage = OnWebPage::Still;
        QString columnTitle;                  ///< Heads its column in a grid, where the label would not do.
        std::optional<PageInfo::Panel> panel; ///< This panel takes the place of the page's.
        Needs needs = Needs::PlainVit;
        /// With stages, it opens on the middle layer, from a place near the middle of the photo.
        bool opensMidway = false;
    };

    explicit View(Info info) : m_info(std::move(info)) {}
    virtual ~View() = default;

    const Info& info() const { return m_info; }
    const QString& name() const { return m_info.name; }
    const PageInfo& page() const { return pageInfo(m_info.page); }
    PageInfo::Panel panel() const { return m_info.panel.value_or(page().panel); }
    bool accepts(const Setting& setting) const { return contains(m_info.settings, setting); }
    /// Whether the setting is one of a figure's that make no difference to it.
    bool ignores(const Setting& setting) const;
    /// Whether the predictions stand beside it: in the side panel, and on an exported sheet.
    bool hasPredictionsBeside() const { return page().hasPredictions && !m_info.hidesPagePredictions; }
    bool spansLayers() const { return m_info.axis == layerRangeAxis(); }
    bool showsPooling() const { return m_info.axis == layerAndPoolAxis(); }
    bool suitsDesignOf(const LoadedModel& model) const { return !lacksDesign(model, m_info.needs); }
    bool suits(const LoadedModel& model) const
    {
        return suitsDesignOf(model) && (!m_info.unsuitable || !m_info.unsuitable(model));
    }
    /// Throws the reason why it does not.
    void requireSuits(const LoadedModel& model) const;

    /// Whether it is a MapView.
    virtual bool isOneMap() const { return false; }
    /// Whether it leaves room for the predictions at its right.
    virtual bool isOnePicture() const { return isOneMap(); }
    /// The run that it is drawn from.
    virtual RunSpec baseRun(RunSpec spec) const;
    int defaultLayer(const ModelShape& shape) const;
    /// The choices that it makes where the FigureSpec makes none. By default: the last layer and the read-out's token.
    virtual Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                               const FigureSpec& spec) const;
    /// Why it would be wrong to draw this input; or nothing.
    virtual QString whyUnavailable(const ViewInput& /*input*/) const { return {}; }
    virtual Caption caption(const ViewInput& input) const = 0;
    virtual void draw(const Pane& pane, const QRectF& area) const = 0;
    /// The height that it needs in a narrow column.
    virtual double heightFor(const ViewInput& input, double width) const = 0;
    virtual RawValues values(const ViewInput& input) const = 0;

private:
    Info m_info;
};

// Other code leads the user to these views. Each is defined in its own file.
const View& architectureView();
const View& attentionView();
const View& deletionView();
const View& experimentView();
const View& folderTestView();
const View& galleryView();
const View& gradCamView();
const View& headsView();
const View& neuronsView();
const View& ownMapView();
const View& positionGridView();
const View& reachView();
const View& relevanceView();
const View& rolloutView();
const View& trainingView();
const View& voteMapView();
const View& wordMapView();
/// Returns the view that shows a method's map.
const View& viewOf(Method method);

const std::vector<const View*>& views();
std::vector<const View*> viewsOn(Page page);

/// One idea, which stands above the figure. Its variants are chosen by a control in the side panel.
struct Tab {
    struct Variant {
        const View* view;
        QString label;
    };

    QString label;
    QString controlLabel;
    std::vector<Variant> variants;

    Tab(const View* only) : label(only->info().label), variants{{only, label}} {}
    Tab(QString label, QString controlLabel, std::vector<Variant> variants)
        : label(std::move(label)), controlLabel(std::move(controlLabel)), variants(std::move(variants))
    {
    }

    Page page() const { return variants[0].view->info().page; }
    /// Returns the first variant that suits the model, or null.
    const View* viewFor(const LoadedModel& model) const;
};

const std::vector<Tab>& tabs();
/// Returns null for a view that no tab leads to: the tour, a text slide, a grid or the user's own map.
const Tab* tabOf(const View* view);
/// Throws Error::Code::Usage, with the names that exist.
const View& viewNamed(const QString& name);
/// Returns the view that `spec` names, and null for a grid or where the model is left to choose.
const View* namedView(const FigureSpec& spec);
/// Whether `spec` names a view of the Folder page.
bool showsFolder(const FigureSpec& spec);
/// The one that `spec` names, or else the one that suits the model.
const View& viewFor(const FigureSpec& spec, const ModelShape& shape);

/// Whether the figure is about one class, and says which. The Heads page names one only if the user chose it.
bool namesClass(const View& view, const FigureSpec& spec);

/// Returns the view that a page starts on, for that model or for a plain ViT.
const View& openingView(Page page, const LoadedModel* model = nullptr);
/// A place a little above and left of the middle, where no edge of Swin's windows runs.
inline constexpr QPointF nearTheMiddle{0.42, 0.42};
/// Models trained without labels show more in their last layer's attention than in their rollout.
bool suitsLastLayer(const ModelShape& shape);

} // namespace vitrine
