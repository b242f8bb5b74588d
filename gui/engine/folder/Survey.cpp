#include "gui/engine/folder/Survey.h"

#include "core/base/Memory.h"
#include "core/model/Model.h"
#include "gui/engine/folder/FolderFeatures.h"

namespace vitrine {

Survey::Survey(CacheAccess& waiting, const FolderRun& run)
    : Pass(run.folder->path), m_judgements{run.folder->photos, run.folder->labels,
                                           answerNames(run.model->shape.scoring, run.labels->brief), run.truths,
                                           run.model->shape.scoring},
      m_digests(run.folder->photos.size())
{
    const PhotoMeasure measure = featuresMeasure(waiting, *run.model, run.spec);
    requireMemory(sizeof(float) * m_digests.size() * measure.width, "The features of this folder",
                  "Open a part of it.");
    m_features.resize(m_digests.size(), measure.width);

    // The stage holds no Folder, which can then be read anew once it is idle and has changed.
    const auto use = [this, model = run.model->model, order = run.folder->order,
                      labelOf = run.folder->labelOf](int index, const FeatureStore::Record& record) {
        const int photo = order[index];
        m_features.row(photo) = record.features;
        m_digests[photo] = record.digest;
        const Vector logits = model->readout.classify(record.features);
        const int truth = m_judgements.isGraded() ? m_judgements.truths[labelOf[photo]] : -1;
        m_judgements.entries.push_back(
            {verdictOf({logits.begin(), logits.end()}, m_judgements.scoring, truth), photo, labelOf[photo]});
    };
    add({"Running the photos", run.folder->inOrder(), measure, use});
}

Judgements Survey::judgements() const
{
    const auto lock = lockResults();
    return m_judgements;
}

std::vector<float> Survey::likenessTo(const Vector& features) const
{
    const auto lock = lockResults();
    const Vector direction = features.normalized();
    std::vector<float> likeness(m_digests.size());
    for (const Judgements::Entry& entry : m_judgements.entries) {
        const auto own = m_features.row(entry.photo);
        likeness[entry.photo] = own.dot(direction) / std::max(1e-30F, own.norm());
    }
    return likeness;
}

QList<QByteArray> Survey::digests() const
{
    const auto lock = lockResults();
    return m_digests;
}

Examples Survey::examples(std::vector<int>& photos) const
{
    const auto lock = lockResults();
    std::vector<Judgements::Entry> entries = m_judgements.entries;
    std::ranges::sort(entries, {}, &Judgements::Entry::photo);
    requireMemory(2 * sizeof(float) * m_features.size(), "Doubting these labels", "Use fewer photos.");
    Examples examples{Matrix(entries.size(), m_features.cols()), {}, int(m_judgements.labels.size())};
    QHash<QByteArray, int> firsts;
    for (const Judgements::Entry& entry : entries) {
        const int row = int(photos.size());
        const QByteArray& digest = m_digests[entry.photo];
        examples.features.row(row) = m_features.row(entry.photo);
        examples.labels.push_back(entry.label);
        examples.originals.push_back(firsts[digest] = firsts.value(digest, row));
        photos.push_back(entry.photo);
    }
    return examples;
}

std::size_t Survey::bytes() const
{
    return bytesOf(m_features) + 256 * m_digests.size();
}

} // namespace vitrine
