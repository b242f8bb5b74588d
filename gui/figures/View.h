#pragma once

#include "core/analysis/PatchMap.h"
#include "gui/figures/Figure.h"
#include "gui/figures/Selection.h"
#include "gui/figures/Theme.h"

namespace vitrine {

/// What a view is asked to show.
struct Subject {
    Inquiry& inquiry;
    std::shared_ptr<const Run> run;
    FigureSpec spec;
    Selection at;
    RunSpec asked; ///< What the Scene asks for, where the view starts from another run.

    QString label(int classIndex) const { return run->labels->brief[classIndex]; }
    const Trace& trace() const { return *run->trace; }
    const InputGeometry& geometry() const { return run->geometry; }
};

/// Where it draws.
struct Pane {
    Figure& figure;
    const Theme& colours;
    const Subject& subject;
    bool hasColourBar = true;
    bool isLive = false; ///< In the window, where it can be pointed at.

    /// Device pixels for each logical one.
    double density() const { return figure.pixels.width() / figure.size.width() * figure.zoom.scale; }
    TextStyle plain(int size = 13, QFont::Weight weight = QFont::Normal) const { return {size, colours.text, weight}; }
    TextStyle strong(int size = 13) const { return {size, colours.text, QFont::DemiBold}; }
    TextStyle muted(int size = 13) const { return {size, colours.muted}; }
};

struct Caption {
    QString title;
    QString subtitle;
    QString shows;  ///< One sentence on what it shows.
    QString caveat; ///< One on what it does not prove.
};

/// A view's numbers, unscaled and row-major.
struct RawValues {
    QStringList axes;
    std::vector<int> shape;
    std::vector<float> values;
};

enum class Page { Overview, Heads, Explain, Experiment, Model, Tour };

/// One kind of figure. Adding one takes a file in views/ and a line in Views.cpp.
class View {
public:
    struct Info {
        QString name;
        QString label;
        Page page;
        QStringList settings; ///< The figure fields that make a difference to it.
        bool spansLayers = false;
        bool needsClasses = false;
        bool sweeps = false; ///< It chooses which layers and heads to silence.
    };

    explicit View(Info info) : m_info(std::move(info)) {}
    virtual ~View() = default;

    const Info& info() const { return m_info; }
    bool accepts(const QString& setting) const { return m_info.settings.contains(setting); }

    /// Whether it has an axis to play: layers, the share of patches deleted, or how far they have come apart.
    bool moves() const { return accepts("layer") || accepts("share") || accepts("apart"); }
    /// Whether it is a MapView.
    virtual bool isOneMap() const { return false; }
    /// The run that it is drawn from.
    virtual RunSpec baseRun(RunSpec spec) const { return spec; }
    /// The choices that it makes where the FigureSpec makes none. By default: the last layer and the read-out's token.
    virtual Selection defaults(Inquiry& inquiry, const std::shared_ptr<const Run>& run, const FigureSpec& spec) const;
    /// Why it would be wrong to draw this subject; or nothing.
    virtual QString obstacle(const Subject& /*subject*/) const { return {}; }
    virtual Caption caption(const Subject& subject) const = 0;
    virtual void draw(const Pane& pane, const QRectF& area) const = 0;
    /// The height that it needs in a narrow column.
    virtual double heightFor(const Subject& subject, double width) const = 0;
    virtual RawValues values(const Subject& subject) const = 0;

private:
    Info m_info;
};

const std::vector<const View*>& views();
/// Throws Error::Code::Usage, with the names that exist.
const View& viewNamed(const QString& name);
/// The one that `spec` names, or else the one that suits the model.
const View& viewFor(const FigureSpec& spec, const ModelShape& shape);

/// Models trained without labels show more in their last layer's attention than in their rollout.
bool suitsLastLayer(const ModelShape& shape);

} // namespace vitrine
