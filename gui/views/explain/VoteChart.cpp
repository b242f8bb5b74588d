#include "gui/draw/Card.h"
#include "gui/views/HeadWords.h"
#include "gui/views/explain/VoteParts.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

/// Its rows are the start and then the layers. Its columns are the heads, the MLP and the running total.
class VoteChart {
public:
    VoteChart(const Pane& pane, const Votes& votes, const QRectF& inside)
        : m_pane(pane), m_figure(pane.figure), m_votes(votes), m_inside(inside), m_totals{votes.start}
    {
        for (int layer = 0; layer < votes.layers(); ++layer) {
            m_ofHeads += votes.ofHeadsIn(layer);
            m_totals.push_back(m_totals.back() + votes.ofHeadsIn(layer) + votes.rest[layer]);
            m_largest = std::max(m_largest, std::abs(votes.rest[layer]));
            for (int head = 0; head < votes.heads; ++head)
                m_largest = std::max(m_largest, std::abs(votes.ofHead({layer, head})));
        }
        const QRectF table = inside.adjusted(labelsWidth, sumHeight + 20, 0, pane.hasColourBar ? -barSpace : 0);
        const double totals = std::clamp(0.24 * table.width(), 84.0, 240.0);
        m_pitch = {std::min(72.0, (table.width() - totals - 2 * columnGap) / (votes.heads + 1)),
                   std::min(60.0, table.height() / (votes.layers() + 1))};
        if (m_pitch.width() > 12)
            m_pitch.setWidth(std::floor(m_pitch.width()));
        if (m_pitch.height() > 12)
            m_pitch.setHeight(std::floor(m_pitch.height()));
        m_corner = table.topLeft();
        m_totalsLeft = cell(0, votes.heads).right() + columnGap;
    }

    void draw() const
    {
        drawSum();
        drawLabels();
        for (int layer = 0; layer < m_votes.layers(); ++layer) {
            for (int head = 0; head < m_votes.heads; ++head)
                drawHead({layer, head});
            drawCell(cell(layer, m_votes.heads), m_votes.rest[layer],
                     {.heading = QString("Layer %1, MLP").arg(layer + 1), .note = "with the block's biases"}, nullptr);
        }
        const HeadId chosen = m_pane.input.at.headId();
        const QRectF ring = cell(chosen.layer, chosen.head).adjusted(-2, -2, 2, 2);
        m_figure.box(ring.adjusted(-1.5, -1.5, 1.5, 1.5), 5, {}, m_pane.colours.panel, 5.5);
        m_figure.box(ring, 4, {}, m_pane.colours.accent, 2.5);
        drawTotals();
        if (!m_pane.hasColourBar)
            return;
        const QRectF last = cell(m_votes.layers() - 1, m_votes.heads);
        const double top = last.bottom() + 12;
        drawFlatBar(m_pane, {QPointF(m_corner.x(), top), QPointF(last.right(), top)},
                    {.low = -m_largest, .high = m_largest, .colours = ColourMap::Diverging},
                    m_pane.input.spec.rootScale ? "vote, square-root scale" : "vote",
                    [](double vote) { return voteText(vote); });
        drawKey({m_totalsLeft, top + 4}, "heads", m_pane.colours.accent);
        drawKey({m_totalsLeft, top + 22}, "MLP", m_pane.colours.edge);
    }

private:
    static constexpr double labelsWidth = 38;
    static constexpr double sumHeight = 50;
    static constexpr double columnGap = 8;
    static constexpr double barSpace = 10 + flatBarHeight;

    /// Layer -1 is the start, and the column after the last head's is the MLP's.
    QRectF cell(int layer, int column) const
    {
        const double gap = std::min(2.0, std::min(m_pitch.width(), m_pitch.height()) / 10);
        return {m_corner + QPointF(column * m_pitch.width() + (column == m_votes.heads ? columnGap : 0),
                                   (layer + 1) * m_pitch.height()),
                m_pitch - QSizeF(gap, gap)};
    }

    /// Whether that layer's row has room for words. The last one's always has.
    bool isLabelled(int layer) const
    {
        return (m_votes.layers() - 1 - layer) % int(std::ceil(13 / std::max(0.1, m_pitch.height()))) == 0;
    }

    void drawSum() const
    {
        const ViewInput& input = m_pane.input;
        const auto opposed = opposedClass(input);
        const float logit = input.run->logits[input.at.classes[0]] - (opposed ? input.run->logits[*opposed] : 0);
        const std::vector<std::pair<float, QString>> terms{{logit, opposed              ? "A − B"
                                                                   : input.run->isRaw() ? "output"
                                                                                        : "logit"},
                                                           {m_ofHeads, "heads"},
                                                           {m_totals.back() - m_ofHeads - m_votes.start, "MLPs"},
                                                           {m_votes.start, "start"}};
        const double pitch = std::min(104.0, m_inside.width() / 3.7);
        const double y = m_inside.top() + 9;
        for (int i = 0; i < int(terms.size()); ++i) {
            const auto& [value, name] = terms[i];
            const double x = m_inside.left() + i * pitch;
            const TextStyle style{18, m_pane.colours.text, i == 0 ? QFont::DemiBold : QFont::Normal};
            if (i > 0)
                m_figure.text({x - 10, y}, i == 1 ? "≈" : value < 0 ? "−" : "+", m_pane.muted(18), Align::Right);
            m_figure.text({x, y}, voteText(i < 2 ? value : std::abs(value), false), style, Align::Left,
                          std::min(pitch - 24, m_inside.right() - x));
            m_figure.text({x, y + 20}, name, m_pane.muted());
        }
    }

    void drawLabels() const
    {
        const double y = m_corner.y() - 9;
        const int stride = int(std::ceil(19 / std::max(0.1, m_pitch.width())));
        m_figure.text({m_inside.left(), y}, "Head", m_pane.muted(12));
        const double mlp = cell(0, m_votes.heads).center().x();
        for (int head = 0; head < m_votes.heads; head += stride)
            if (const double x = cell(0, head).center().x(); x < mlp - 21)
                m_figure.text({x, y}, QString::number(head + 1), m_pane.muted(12), Align::Centre);
        m_figure.text({mlp, y}, "MLP", m_pane.muted(12), Align::Centre);
        m_figure.text({m_inside.right(), y}, m_inside.right() - m_totalsLeft > 96 ? "Running total" : "Total",
                      m_pane.muted(12), Align::Right);
        for (int layer = -1; layer < m_votes.layers(); ++layer)
            if (isLabelled(layer))
                m_figure.text({m_inside.left(), cell(layer, 0).center().y()},
                              layer < 0 ? "Start" : QString("L%1").arg(layer + 1), m_pane.muted(12));
        if (isLabelled(-1))
            m_figure.text({m_corner.x(), cell(-1, 0).center().y()}, "the embedding and the last biases",
                          m_pane.muted(12), Align::Left, m_totalsLeft - m_corner.x() - columnGap);
    }

    void drawCell(const QRectF& rect, float vote, Hover hover, const std::function<void(Scene&, QPointF)>& click) const
    {
        const double share = vote / m_largest;
        const double place = m_pane.input.spec.rootScale ? std::copysign(std::sqrt(std::abs(share)), share) : share;
        const QColor colour = colourTable(ColourMap::Diverging)[std::clamp(int(128 * (1 + place)), 0, 255)];
        m_figure.box(rect, 2, colour);
        // Only the larger votes are written out, so that they stand out.
        const TextStyle style{rect.width() < 40 ? 11 : 13, std::abs(place) > 0.5 ? mark::hover : mark::keyline};
        const QString text = std::abs(vote) < 0.095
                                 ? voteText(vote, false)
                                 : QString::number(vote, 'f', rect.width() < 40 ? 1 : 2).replace('-', u'−');
        const bool isLarge = std::abs(share) >= (m_pane.input.spec.simple ? 0.3 : 0.08);
        if (isLarge && rect.width() >= 22 && rect.height() >= 12 && textWidth(text, style) + 2 <= rect.width())
            m_figure.text(rect.center(), text, style, Align::Centre);
        if (!m_pane.isLive)
            return;
        hover.anchor = rect;
        hover.value = hover.value.isEmpty() ? signedText(vote) : hover.value;
        hover.marks = [rect, edge = m_pane.colours.edge](Figure& overlay) {
            overlay.box(rect.adjusted(-1, -1, 1, 1), 3, {}, edge, 2);
        };
        m_figure.group().hotspots.push_back({rect, [hover](QPointF) { return Hover(hover); }, click});
    }

    void drawHead(HeadId id) const
    {
        const QRectF rect = cell(id.layer, id.head);
        const QString silent = silenceWord(m_pane.input, id);
        drawCell(rect, m_votes.ofHead(id),
                 {.heading = QString("Layer %1, head %2").arg(id.layer + 1).arg(id.head + 1),
                  .value = capitalised(silent),
                  .note = silent.isEmpty() ? "Click for its patches" : "in this experiment"},
                 [id](Scene& scene, QPointF) {
                     scene.figure.layer = id.layer + 1;
                     scene.figure.head = id.head + 1;
                 });
        if (!silent.isEmpty())
            m_figure.line(rect.bottomLeft(), rect.topRight(), withAlpha(mark::keyline, 0.6));
    }

    /// Each layer's bar starts where the last one's ended.
    void drawTotals() const
    {
        const Theme& colours = m_pane.colours;
        float low = 0;
        float high = 1e-30F;
        for (int layer = -1; layer < m_votes.layers(); ++layer) {
            const float after = m_totals[layer + 1];
            const float midway = layer < 0 ? after : after - m_votes.rest[layer];
            low = std::min({low, midway, after});
            high = std::max({high, midway, after});
        }
        const double left = m_totalsLeft + 4;
        const auto across = [&](float value) {
            return left + (m_inside.right() - 46 - left) * (value - low) / (high - low);
        };
        m_figure.line({across(0), m_corner.y()}, {across(0), cell(m_votes.layers() - 1, 0).bottom()}, colours.line);
        for (int layer = -1; layer < m_votes.layers(); ++layer) {
            const QRectF row = cell(layer, 0);
            const double thickness = std::min(10.0, 0.4 * row.height());
            const auto drawBar = [&](float from, float to, double top, const QColor& colour) {
                const QRectF bar =
                    QRectF(QPointF(across(from), top), QPointF(across(to), top + thickness)).normalized();
                m_figure.box(bar.adjusted(-0.5, 0, 0.5, 0), 0.5, colour);
            };
            const float after = m_totals[layer + 1];
            const float midway = layer < 0 ? 0 : after - m_votes.rest[layer];
            if (layer >= 0)
                drawBar(m_totals[layer], midway, row.center().y() - thickness, colours.accent);
            drawBar(midway, after, row.center().y() - (layer < 0 ? thickness / 2 : 0), colours.edge);
            const bool isLast = layer == m_votes.layers() - 1;
            if (isLast || (isLabelled(layer) && !m_pane.input.spec.simple))
                m_figure.text({m_inside.right(), row.center().y()}, voteText(after, false),
                              isLast ? m_pane.strong() : m_pane.muted(12), Align::Right, 44);
        }
    }

    void drawKey(QPointF at, const QString& name, const QColor& colour) const
    {
        m_figure.box({at + QPointF(14, -4), QSizeF(12, 8)}, 1, colour);
        m_figure.text(at + QPointF(32, 0), name, m_pane.muted());
    }

    const Pane& m_pane;
    Figure& m_figure;
    const Votes& m_votes;
    QRectF m_inside;
    std::vector<float> m_totals; ///< [L + 1]: at the start, and after each layer.
    float m_ofHeads = 0;
    float m_largest = 1e-30F;
    QPointF m_corner;
    QSizeF m_pitch;
    double m_totalsLeft = 0;
};

} // namespace

void drawVoteChart(const Pane& pane, const Votes& votes, const QRectF& area)
{
    VoteChart(pane, votes, drawCard(pane, area, area.width() < 420 ? 10 : 14)).draw();
}

} // namespace vitrine
