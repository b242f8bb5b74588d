#pragma once

#include "core/analysis/Intervals.h"
#include "gui/engine/folder/EvidenceProbes.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Pass.h"

#include <QRect>

// What a class's score rests on, over many photos. docs/reference/methods.md has the recipe.
namespace vitrine {

struct EvidenceRegion {
    int photo = 0;       ///< Among the class's photos.
    QRect box;           ///< In that photo's pixels.
    QRectF surroundings; ///< The box with half a patch around it, in shares of the photo.
    double relevance = 0;
    std::vector<int> patches;
};

/// The class's mean score before a change, after it, and after a control that changes as much of something else.
struct EvidenceTest {
    double before = 0;
    double after = 0;
    double control = 0;
    Estimate effect; ///< The mean of after less control, photo by photo.
};

/// Regions that look alike to the model.
struct EvidenceGroup {
    std::vector<EvidenceRegion> regions; ///< The most typical first.
    int photos = 0;
    double share = 0; ///< Of the relevance of all the class's photos.
    /// On the photos that have the regions; nothing until both tests are done.
    std::optional<EvidenceTest> blanked;
    std::optional<EvidenceTest> pasted; ///< On the other photos, if there are any.

    /// Whether a test moved the score by enough, and by more than chance would.
    bool isReliedOn() const;
    /// One plain sentence of its tests.
    QString testsInWords() const;
    /// Which test shows reliance, or why none does.
    QString verdict() const;
};

struct Evidence {
    QStringList photos; ///< Those of the class that have been read.
    bool isGrouped = false;
    std::vector<EvidenceGroup> groups; ///< The strongest first.
    /// Of the votes or, in a model that has none, of the relevance. Each photo's map is divided by its absolute sum.
    PatchMap meanMap;
    std::vector<float> headVotes; ///< [L · heads]: each head's mean vote. A model without votes has none.
};

/// Takes up to `sample` photos of a class, and some of the others. `classOf` is by photo, and -1 leaves one out.
class EvidenceSearch : public Pass {
public:
    EvidenceSearch(CacheAccess& waiting, const FolderRun& run, const std::vector<int>& classOf, int classIndex,
                   int sample);

    Evidence evidence() const;
    std::size_t bytes() const override;

private:
    void seeOther(const QString& path, const Vector& numbers);
    void seeOwn(const QString& path, const Vector& numbers);
    void addToMean(const ConstMatrixRef& tokens);
    void groupRegions();
    void addTests(int index, const EvidenceGroup& group);

    EvidenceProbes m_probes;
    int m_sample;
    Evidence m_evidence; ///< Its means are still sums.
    QStringList m_others;
    std::vector<double> m_scores;
    std::vector<double> m_otherScores;
    Matrix m_tokenTotal; ///< [N, D], over m_tokenPhotos photos
    int m_tokenPhotos = 0;
    std::vector<EvidenceRegion> m_regions;
    std::vector<Vector> m_weights;   ///< For each region, [N]: its patches' shares of their photo's relevance.
    std::vector<Vector> m_tokenSums; ///< For each region, [D]: its tokens, with those weights.
};

/// By photo, the class that it counts for: its label's or, where labels are not the model's classes, the model's
/// answer. Nothing until the model has answered. May throw Pending.
std::optional<std::vector<int>> classOfEachPhoto(CacheAccess& access, const FolderRun& run);

/// `run` has no experiment. May throw Pending.
std::shared_ptr<const EvidenceSearch> evidenceOf(CacheAccess& access, const FolderRun& run,
                                                 const std::vector<int>& classOf, int classIndex, int sample);

/// An Error::Code::Model for a model that has no classes, or whose outputs are quantities.
std::optional<Error> lacksProbabilities(const LoadedModel& model);

} // namespace vitrine
