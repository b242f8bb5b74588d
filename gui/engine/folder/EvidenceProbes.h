#pragma once

#include "core/analysis/PatchMap.h"
#include "gui/engine/folder/FolderRun.h"

namespace vitrine {

/// What the search for a class's evidence asks the model about one photo.
class EvidenceProbes {
public:
    /// What was seen of one photo. Of another class's, only the score and the tokens are known.
    struct Sight {
        double score = 0;
        Matrix tokens; ///< [N, D]: the patches' tokens halfway up the model, at unit length.
        InputGeometry geometry;
        PatchMap relevance; ///< Of the class's logit less the mean logit.
        PatchMap votes;     ///< This map and the heads' votes are zero in a model without votes.
        std::vector<float> headVotes;
    };

    /// A region of one photo, as the indices of its patches.
    struct Piece {
        QString photo;
        std::vector<int> patches;
    };

    EvidenceProbes(CacheAccess& waiting, const FolderRun& run, int classIndex);

    /// Its numbers are for sightOf().
    PhotoMeasure looking(bool isOfClass) const;
    Sight sightOf(const Vector& numbers) const;
    /// Gives two scores for each photo: with its piece blanked, and with the same shapes blanked elsewhere.
    PhotoMeasure blanking(const std::vector<Piece>& pieces) const;
    /// Gives two scores for each photo: with its piece pasted at the piece's own place in the input, and with another
    /// part of the piece's photo there.
    PhotoMeasure pasting(const std::vector<Piece>& pieces) const;

    const ModelShape& shape() const;
    bool hasVotes() const;

private:
    Vector look(const QImage& pixels, bool isOfClass, const Progress& progress) const;
    int numbersIn(bool isOfClass) const;
    float scoreOf(const Vector& features) const;
    float scoreOf(ModelInput input, const PatchSet& blank, const Progress& progress) const;

    std::shared_ptr<const Model> m_model;
    std::shared_ptr<const Model> m_contrast;
    RunSpec m_spec;
    int m_class;
    Grid m_grid;
    QString m_key;
};

} // namespace vitrine
