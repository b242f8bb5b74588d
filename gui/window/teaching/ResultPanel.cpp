#include "gui/window/teaching/ResultPanel.h"

#include "gui/draw/Type.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/window/teaching/ResultFigure.h"

#include <numeric>

namespace vitrine {
namespace {

Judgements judgementsOf(const TeachingResult& result)
{
    const QStringList& labels = result.classes.labels;
    Judgements all{result.photos, labels, labels, std::vector<int>(labels.size())};
    std::iota(all.truths.begin(), all.truths.end(), 0);
    for (int photo = 0; photo < result.photos.size(); ++photo)
        if (const HeldOut& held = result.heldOut[photo]; held.likeliest >= 0)
            all.entries.push_back({{held.likeliest, held.score, 1 - held.doubt}, photo, result.truths[photo]});
    return all;
}

} // namespace

ResultPanel::ResultPanel(Thumbnails& thumbnails) : m_figure(new ResultFigure(thumbnails))
{
    m_accuracy->setObjectName("accuracy");
    QHBoxLayout* heading = makeRow(
        {m_accuracy, holding(makeColumn({makeLabel("Cross-validated accuracy", 14, QFont::Medium), m_detail}, 2))}, 14);
    heading->setStretch(1, 1);
    QVBoxLayout* column = makeColumn(
        {holding(heading), m_figure,
         makeParagraph(
             "Click a cell for its photos, and a photo to open it. Right-click or Delete takes one out of its class.",
             13, "muted")},
        8);
    column->setStretch(1, 1);
    setLayout(column);
    connect(m_figure, &ResultFigure::photoChosen, this, &ResultPanel::photoChosen);
    connect(m_figure, &ResultFigure::photoRejected, this, &ResultPanel::photoRejected);
}

void ResultPanel::setResult(const std::shared_ptr<const TeachingResult>& result)
{
    const auto accuracy = result->accuracy();
    const qsizetype untested = result->photos.size() - result->tested();
    m_accuracy->setText(accuracy ? QString::number(100 * *accuracy, 'f', 1) + '%' : "–");
    m_detail->setText(
        !accuracy
            ? "A class needs two photos to be tested."
            : QString("%1 of %2 right, each judged by a head that had not seen it.")
                      .arg(countText(result->right()), countText(result->tested())) +
                  (untested > 0 ? " Untested: " + countText(untested, "class", "classes") + " of one photo." : ""));
    m_figure->setJudgements(judgementsOf(*result));
}

} // namespace vitrine
