#pragma once

#include "core/learning/CrossValidation.h"
#include "gui/engine/folder/Survey.h"

namespace vitrine {

struct DoubtedLabel : HeldOut {
    int photo = 0;
};

/// One picture that lies in two splits, or under two labels.
struct CopiedPhoto {
    int photo = 0;
    QString other; ///< The path of its copy, with that one's split and label.
    QString split;
    QString label;
};

/// What follows the Survey of a labelled folder: the doubt in each label, and the copies.
class LabelCheck : public Pass {
public:
    LabelCheck(CacheAccess& waiting, const FolderRun& run, const std::shared_ptr<const Survey>& finished);

    /// The most doubted first; none until all are known. A photo that is alone in its class is left out.
    std::vector<DoubtedLabel> doubts() const;
    std::vector<CopiedPhoto> copies() const;
    std::size_t bytes() const override { return 128 * m_photos; }

private:
    void findCopiesWithin(const Folder& folder, const QList<QByteArray>& digests);

    std::size_t m_photos;
    QHash<QByteArray, int> m_firsts; ///< The first photo of each picture, by its digest.
    std::vector<DoubtedLabel> m_doubts;
    std::vector<CopiedPhoto> m_copies;
};

} // namespace vitrine
