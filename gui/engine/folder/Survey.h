#pragma once

#include "core/learning/HeadLoss.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Judgements.h"
#include "gui/engine/folder/Pass.h"

namespace vitrine {

/// The first pass over a folder: each photo's features, and the model's answer.
class Survey : public Pass {
public:
    Survey(CacheAccess& waiting, const FolderRun& run);

    /// So far, in the folder's order of running.
    Judgements judgements() const;
    /// By photo: the cosine of its features with these.
    std::vector<float> likenessTo(const Vector& features) const;
    /// By photo: the digest of its pixels, or nothing if it has not been read.
    QList<QByteArray> digests() const;
    /// The photos that have been read, in the folder's own order. Their indices are added to `photos`.
    Examples examples(std::vector<int>& photos) const;
    std::size_t bytes() const override;

private:
    Judgements m_judgements;
    Matrix m_features; ///< [n, F], by photo
    QList<QByteArray> m_digests;
};

/// May throw Pending.
inline std::shared_ptr<const Survey> surveyOf(CacheAccess& access, const FolderRun& run)
{
    return passOf<Survey>(access, cacheKey("survey", run.readOutKey), run);
}

} // namespace vitrine
