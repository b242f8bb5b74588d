#include "gui/engine/folder/StrengthTests.h"

#include "core/model/Model.h"
#include "gui/engine/PhotoChanges.h"
#include "gui/engine/folder/FolderFeatures.h"
#include "gui/engine/models/Strengths.h"

namespace vitrine {

StrengthTests::StrengthTests(CacheAccess& waiting, const FolderRun& run, Distortion kind, int sample)
    : Pass(run.folder->path), m_right(strengthPoints), m_scores(strengthPoints)
{
    const std::shared_ptr<const Model> model = run.model->model;
    const int width = model->readout.featureCount(model->shape.width);
    const auto compute = [=, spec = run.spec, changes = tryGetPhotoChanges(waiting, run.spec).value()](
                             int, const QImage& pixels, CacheAccess& access) -> Vector {
        return featuresByStrength(*model, changes.applyTo(pixels), spec, kind, access.progress())
            .reshaped<Eigen::RowMajor>();
    };
    const auto use = [=, this, truths = run.truths, order = run.folder->order,
                      labelOf = run.folder->labelOf](int index, const FeatureStore::Record& record) {
        const Matrix logits = model->readout.classify(Matrix::Map(record.features.data(), strengthPoints, width));
        const auto verdictAt = [&](int point, int truth) {
            return verdictOf({logits.row(point).begin(), logits.row(point).end()}, model->shape.scoring, truth);
        };
        const int truth = truths.empty() ? verdictAt(0, -1).guess : truths[labelOf[order[index]]];
        for (int point = 0; point < strengthPoints; ++point) {
            const Verdict verdict = verdictAt(point, truth);
            m_right[point] += int(verdict.guess == truth);
            m_scores[point].push_back(verdict.labelScore);
        }
    };
    const QString key =
        cacheKey("strengths", measureKey(waiting, *run.model, run.spec), run.model->readOutKey, int(kind));
    add({"Distorting the photos",
         run.folder->inOrder().mid(0, sample),
         {key, strengthPoints * width, run.spec.optionsForMany(), compute},
         use});
}

int StrengthTests::photos() const
{
    const auto lock = lockResults();
    return int(m_scores[0].size());
}

std::vector<StrengthTests::Point> StrengthTests::points() const
{
    const auto lock = lockResults();
    std::vector<Point> points;
    for (int point = 0; point < strengthPoints && !m_scores[0].empty(); ++point)
        points.push_back({estimateShare(m_right[point], int(m_scores[point].size())), estimateMean(m_scores[point])});
    return points;
}

} // namespace vitrine
