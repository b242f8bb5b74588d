#include "gui/draw/Marks.h"
#include "gui/views/tour/Diagram.h"
#include "gui/views/tour/Working.h"

#include "core/model/Trace.h"

#include <cmath>

namespace vitrine::tour {
namespace {

/// A place in the row of tokens. One without a name stands for the patches that are left out.
struct TokenPlace {
    QString name;
    int token = 0;
    bool isPatch = true;
};

/// The extra tokens, then as many patches as make `count` places: the first, some from the middle, and the last.
std::vector<TokenPlace> tokenPlaces(const InputGeometry& geometry, int count)
{
    const PrefixTokens& prefix = geometry.prefix;
    std::vector<TokenPlace> places;
    if (prefix.classToken)
        places.push_back({"class", 0, false});
    if (prefix.distillation)
        places.push_back({"dist.", 1, false});
    if (prefix.registers > 0)
        places.push_back({countText(prefix.registers) + " reg.", prefix.count() - prefix.registers, false});

    const Grid grid = geometry.grid();
    const int room = std::max(3, count - int(places.size()));
    const auto addRun = [&](int first, int length) {
        if (!places.empty() && first > 0 && places.back().token != prefix.count() + first - 1)
            places.emplace_back();
        for (int index = first; index < first + length; ++index)
            places.push_back({countText(index + 1), prefix.count() + index});
    };
    if (grid.count() <= room) {
        addRun(0, grid.count());
        return places;
    }
    const int middle = std::max(0, room - 4);
    addRun(0, middle > 0 ? 1 : room - 2);
    if (middle > 0)
        addRun(
            std::clamp(grid.index({(grid.rows - 1) / 2, grid.columns / 2}) - middle / 2, 1, grid.count() - 1 - middle),
            middle);
    addRun(grid.count() - 1, 1);
    return places;
}

bool isReadOut(const Readout& readout, const TokenPlace& place)
{
    switch (readout.pooling) {
    case Pooling::ClassToken: return place.token == 0;
    case Pooling::ClassAndDistillation: return place.token <= 1;
    case Pooling::ClassAndMean: return place.token == 0 || place.token >= readout.firstPooledToken;
    default: return place.token >= readout.firstPooledToken;
    }
}

class ModelDiagram {
public:
    ModelDiagram(const Pane& pane, const QRectF& area, double scale)
        : m_pane(pane), m_script("architecture", *pane.input.run, pane.input.at), m_scale(scale)
    {
        const double notes = std::round(0.27 * area.width());
        m_notes = {area.left(), area.top(), notes - scaled(20), area.height()};
        const QRectF flow = area.adjusted(notes, 0, 0, 0);
        m_places = tokenPlaces(pane.input.geometry(), int(flow.width() / scaled(46)));
        m_pitch = flow.width() / double(m_places.size());
        m_side = 2 * std::floor(std::min({m_pitch - 4, scaled(56), area.height() / 9}) / 2);

        // Rows have their own heights. The arrows and the encoder share the rest.
        const double box = std::min(scaled(46), std::floor(area.height() / 8));
        const double rest = area.height() - m_side - 3 * box - scaled(18);
        const double arrow = std::floor(std::min(rest / 7.5, scaled(44)));
        m_head = {flow.left(), area.top(), flow.width(), box + scaled(18)};
        if (flow.width() < 400)
            m_head.setLeft(area.left());
        m_patches = {flow.left(), area.bottom() - m_side, flow.width(), m_side};
        m_projection = {flow.left(), m_patches.top() - arrow - box, flow.width(), box};
        m_tokens = m_projection.translated(0, -arrow - box);
        m_encoder = {QPointF(flow.left(), m_head.bottom() + std::round(1.5 * arrow)),
                     QPointF(flow.right(), m_tokens.top() - arrow)};
    }

    void draw() const
    {
        drawPhoto();
        drawTokens();
        m_pane.figure.box(m_encoder, 10, m_pane.colours.field, m_pane.colours.edge);
        drawLabel(m_pane, m_encoder.adjusted(8, 2, -8, -2), "Transformer encoder", m_script["encoder"].split('\n'),
                  m_encoder.width() > 300 && m_encoder.height() > 70 ? 1.2 * m_scale : m_scale);
        drawReadOut();
    }

private:
    double scaled(double length) const { return std::round(length * m_scale); }
    double middleOf(std::size_t place) const { return std::round(m_tokens.left() + (double(place) + 0.5) * m_pitch); }

    void arrow(const QList<QPointF>& points) const { drawArrow(m_pane.figure, points, m_pane.colours.edge); }

    /// The entry's first line is its name.
    void label(const QRectF& rect, const QString& key, Align align = Align::Centre) const
    {
        const QStringList lines = m_script[key].split('\n');
        drawLabel(m_pane, rect, lines[0], lines.mid(1), m_scale, align);
    }

    void drawPhoto() const
    {
        const InputGeometry& geometry = m_pane.input.geometry();
        const QRectF space(QPointF(m_notes.left(), m_tokens.bottom() + scaled(6)), m_notes.bottomRight());
        const double aspect = std::clamp(double(geometry.input.width) / geometry.input.height, 0.4, 2.5);
        const PhotoFrame frame{fitted(aspect, space, Qt::AlignRight | Qt::AlignBottom), geometry,
                               PhotoFrame::Extent::Seen};
        drawInput(m_pane, frame, m_pane.input.run->spec.experiments);
        drawGrid(m_pane.figure, frame);
        PatchSet shown(geometry.grid().count());
        for (const TokenPlace& place : m_places)
            if (place.isPatch && !place.name.isEmpty())
                shown[place.token - geometry.prefix.count()] = true;
        drawOutline(m_pane.figure, frame, shown, mark::query);
        const double y = m_patches.center().y();
        arrow({{frame.rect.right() + 4, y}, {middleOf(firstPatch()) - m_side / 2 - 4, y}});
    }

    std::size_t firstPatch() const
    {
        return std::ranges::find(m_places, true, &TokenPlace::isPatch) - m_places.begin();
    }

    /// Each patch, through the projection, to the first numbers of its token.
    void drawTokens() const
    {
        Figure& figure = m_pane.figure;
        const Theme& colours = m_pane.colours;
        const ConstMatrixRef tokens = m_pane.input.trace().hidden(0);
        const double width = 2 * std::floor(std::min(m_pitch - 4, scaled(64)) / 2);
        for (std::size_t i = 0; i < m_places.size(); ++i) {
            const TokenPlace& place = m_places[i];
            const double x = middleOf(i);
            if (place.name.isEmpty()) {
                for (const QRectF& row : {m_patches, m_tokens})
                    figure.text({x, row.center().y() - 4}, "· · ·", m_pane.muted(int(scaled(14))), Align::Centre);
                continue;
            }
            if (place.isPatch) {
                drawToken(m_pane, {x - m_side / 2, m_patches.top(), m_side, m_side}, place.token);
                arrow({{x, m_patches.top()}, {x, m_projection.bottom()}});
                arrow({{x, m_projection.top()}, {x, m_tokens.bottom()}});
            }
            const QRectF box(x - width / 2, m_tokens.top(), width, m_tokens.height());
            figure.box(box, 6, place.isPatch ? colours.panel : colours.tint,
                       place.isPatch ? colours.edge : colours.accent);
            TextStyle style = m_pane.plain(int(scaled(13)), QFont::Medium);
            while (style.size > 10 && textWidth(place.name, style) > width - 4)
                --style.size;
            figure.text({x, box.top() + scaled(12)}, place.name, style, Align::Centre, width);
            drawStrip(figure, box.adjusted(5, scaled(22), -5, -3),
                      numbersOf(tokens.row(place.token).head(std::min<Eigen::Index>(10, tokens.cols()))),
                      colours.accent);
            arrow({{x, box.top()}, {x, m_encoder.bottom()}});
        }
        QRectF projection = m_projection;
        projection.setLeft(middleOf(firstPatch()) - width / 2);
        figure.box(projection, 6, colours.tint, colours.accent);
        label(projection.adjusted(4, 0, -4, 0), "projection");
        label({QPointF(m_notes.left(), m_tokens.top() - scaled(30)),
               QPointF(m_notes.right() + scaled(12), m_tokens.bottom() + 4)},
              "tokens", Align::Right);
    }

    void drawReadOut() const
    {
        Figure& figure = m_pane.figure;
        const Theme& colours = m_pane.colours;
        const Run& run = *m_pane.input.run;
        const double level = std::round(m_encoder.top() - 0.35 * (m_encoder.top() - m_head.bottom()));
        std::vector<double> read;
        for (std::size_t i = 0; i < m_places.size(); ++i)
            if (!m_places[i].name.isEmpty() && isReadOut(run.model->model->readout, m_places[i])) {
                read.push_back(middleOf(i));
                figure.line({read.back(), m_encoder.top()}, {read.back(), level}, colours.edge, 1.5);
            }

        // From left to right: the read-out, the head and the answer.
        const double y = m_head.center().y();
        const double width = std::floor((m_head.width() - 2 * scaled(18)) / 3);
        QRectF box(m_head.topLeft(), QSizeF(width, m_head.height()));
        const double entry =
            std::clamp(std::clamp(box.center().x(), read.front(), read.back()), box.left() + 12, box.right() - 12);
        figure.line({std::min(entry, read.front()), level}, {std::max(entry, read.back()), level}, colours.edge, 1.5);
        arrow({{entry, level}, {entry, box.bottom()}});
        figure.box(box, 6, colours.field, colours.edge);
        label(box.adjusted(4, 0, -4, 0), "readOut");
        const auto next = [&] {
            arrow({{box.right(), y}, {box.right() + scaled(18), y}});
            box.moveLeft(box.right() + scaled(18));
            return box.adjusted(4, 0, -4, 0);
        };
        const QRectF head = next();
        const auto best = run.predictions(1);
        if (best.empty()) {
            label(head.adjusted(0, 0, width, 0), "head", Align::Left);
            return;
        }
        figure.box(box, 6, colours.tint, colours.accent);
        label(head, "head");
        const QRectF answer = next();
        figure.box(box, 6, colours.panel, colours.edge);
        drawLabel(m_pane, answer, best[0].label, {m_pane.input.scoreText(best[0].score)}, m_scale);
    }

    const Pane& m_pane;
    const Script m_script;
    const double m_scale;
    std::vector<TokenPlace> m_places;
    double m_pitch = 0;
    double m_side = 0; ///< A patch is drawn this large.
    QRectF m_notes;    ///< The column at the left.
    QRectF m_head, m_encoder, m_tokens, m_projection, m_patches;
};

} // namespace

void drawModelDiagram(const Pane& pane, const QRectF& area, double scale)
{
    ModelDiagram(pane, area, scale).draw();
}

} // namespace vitrine::tour
