#include "gui/draw/Card.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/explain/VoteParts.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double favouredRow = 20;
constexpr double voteButtonHeight = 30;

void drawVoteSources(const Pane& pane, const PatchMap& map, const QRectF& area)
{
    const ViewInput& input = pane.input;
    const double legend = pane.hasColourBar ? 8 + flatBarHeight : 0;
    const PhotoFrame frame{
        fitted(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen), area.adjusted(0, 0, 0, -legend)),
        input.geometry(), PhotoFrame::Extent::Seen};
    const ColourScale scale = colourScale(map, input.spec, Look::Heat);
    drawMap(pane, frame, map, scale, 6);
    sayIfAllZero(pane, frame.rect, map);
    if (pane.hasColourBar)
        drawFlatBar(pane, {area.left(), frame.rect.bottom() + 8, area.width(), 0}, scale,
                    area.width() > 240 ? "from each patch" : "", signedText);
    if (pane.isLive)
        pane.figure.group().hotspots.push_back({frame.rect, patchReadOut(input, frame, map, {})});
}

/// As many of the first five as fit.
void drawFavouredClasses(const Pane& pane, const QRectF& area)
{
    const ViewInput& input = pane.input;
    Figure& figure = pane.figure;
    const bool isLive = input.run->spec.experiments.isLive(input.at.headId());
    figure.text({area.left(), area.top() + 8}, isLive ? "Its output favours" : "It has no output", pane.muted(),
                Align::Left, area.width());
    if (!isLive)
        return;
    const auto byClass = classVotesOf(input.access, input.run, input.at.headId());
    const std::vector<int> order = ranking(*byClass);
    const int count = std::min({5, int(order.size()), int(area.height() / favouredRow) - 1});
    for (int place = 0; place < count; ++place) {
        const int index = order[place];
        const QRectF row(area.left(), area.top() + (place + 1) * favouredRow - 2, area.width(), favouredRow);
        const TextStyle style = index == input.at.classes[0] ? pane.strong() : pane.plain();
        const double value =
            figure.text({row.right(), row.center().y()}, voteText((*byClass)[index]), style, Align::Right);
        figure.text({row.left(), row.center().y()}, input.label(index), style, Align::Left, row.width() - value - 8);
        figure.group().hotspots.push_back({row, nullptr, [index, head = input.at.headId()](Scene& scene, QPointF) {
                                               scene.figure.classNames.clear();
                                               scene.figure.classIndices = {index};
                                               scene.figure.layer = head.layer + 1;
                                               scene.figure.head = head.head + 1;
                                           }});
    }
}

void drawHeadActions(const Pane& pane, const QRectF& row)
{
    const ViewInput& input = pane.input;
    const HeadId id = input.at.headId();
    const auto drawHeadButton = [&](const QRectF& rect, const QString& label, const std::function<void(Scene&)>& act) {
        pane.figure.box(rect, 6, pane.colours.field);
        pane.figure.text(rect.center(), label, pane.plain(13, QFont::Medium), Align::Centre, rect.width() - 8);
        pane.figure.group().hotspots.push_back({rect, nullptr, [=](Scene& scene, QPointF) {
                                                    scene.figure.layer = id.layer + 1;
                                                    scene.figure.head = id.head + 1;
                                                    act(scene);
                                                }});
    };
    const double width = std::floor((row.width() - 8) / 2);
    drawHeadButton({row.topLeft(), QSizeF(width, row.height())}, "Open in Heads",
                   [query = queryFor(input.geometry(), input.at.token)](Scene& scene) {
                       scene.figure.view = headsView().name();
                       scene.figure.query = query;
                       scene.figure.direction = Direction::LooksAt;
                   });
    const bool isMuted = std::ranges::count(input.run->spec.experiments.mutedHeads, id) > 0;
    drawHeadButton({row.right() - width, row.top(), width, row.height()}, isMuted ? "Unmute it" : "Mute it",
                   [=, explained = input.at.classes[0]](Scene& scene) {
                       if (std::erase(scene.run.experiments.mutedHeads, id) == 0)
                           scene.run.experiments.mutedHeads.push_back(id);
                       if (scene.figure.classCount() == 0) // Another class may become the likeliest.
                           scene.figure.classIndices = {explained};
                   });
}

} // namespace

void drawVotingHead(const Pane& pane, const Votes& votes, const QRectF& area)
{
    const ViewInput& input = pane.input;
    const HeadId id = input.at.headId();
    const PatchMap& map = votes.map(id);
    QRectF rest = drawCard(pane, area, area.width() < 300 || area.height() < 260 ? 10 : 14);

    const QString silent = silenceWord(input, id);
    const double y = rest.top() + 9;
    const double value = pane.figure.text({rest.right(), y}, silent.isEmpty() ? voteText(votes.ofHead(id)) : silent,
                                          pane.strong(18), Align::Right);
    pane.figure.text({rest.left(), y}, QString("Layer %1, head %2").arg(id.layer + 1).arg(id.head + 1), pane.strong(14),
                     Align::Left, rest.width() - value - 8);
    rest.setTop(y + 17);
    if (const PrefixTokens& prefix = input.geometry().prefix; prefix.count() > 0 && rest.height() > 160) {
        pane.figure.text({rest.left(), y + 20},
                         QString("%1 of it from %2").arg(voteText(map.elsewhere), prefixName(prefix)), pane.muted(),
                         Align::Left, rest.width());
        rest.setTop(y + 36);
    }
    if (pane.isLive) {
        drawHeadActions(pane, {rest.left(), rest.bottom() - voteButtonHeight, rest.width(), voteButtonHeight});
        rest.setBottom(rest.bottom() - voteButtonHeight - 8);
    }

    if (rest.width() > 1.2 * rest.height()) {
        const double half = std::floor(rest.width() / 2) + 7;
        drawVoteSources(pane, map, rest.adjusted(0, 0, -half, 0));
        drawFavouredClasses(pane, rest.adjusted(half, 0, 0, 0));
        return;
    }
    const double list = favouredRow * (1 + std::min(input.run->shape().classes, rest.height() > 380 ? 5 : 3));
    drawVoteSources(pane, map, rest.adjusted(0, 0, 0, -list - 6));
    drawFavouredClasses(pane, rest.adjusted(0, rest.height() - list, 0, 0));
}

} // namespace vitrine
