#pragma once

#include "gui/engine/folder/Grading.h"
#include "gui/scene/Scene.h"

namespace vitrine {

/// What a model, or a head that is being taught, said of many photos.
struct Judgements {
    struct Entry : Verdict {
        int photo = 0;
        int label = -1; ///< It is -1 in a folder without labels.
    };

    QStringList photos;
    QStringList labels;
    QStringList classes;
    std::vector<int> truths; ///< The class of each label; none where no answer counts as right or wrong.
    Scoring scoring = Scoring::Softmax;
    std::vector<Entry> entries; ///< One for each photo that has been judged.

    bool isGraded() const { return !truths.empty(); }
    bool isWrong(const Entry& entry) const { return isGraded() && entry.guess != truths[entry.label]; }
    /// Returns a label as it is shown. One that is only an id, such as n01440764, gives way to its class's name.
    QString labelName(int label) const;
    int rightCount() const;
    /// The entries that pass the spec's filters.
    std::vector<Entry> filtered(const FigureSpec& spec) const;
    /// Brings `count` of `chosen`, from `first` on, to where they would be if all were sorted. `likeness` is by photo.
    void sortPart(std::vector<Entry>& chosen, int first, int count, PhotoOrder order,
                  const std::vector<float>& likeness = {}) const;
};

} // namespace vitrine
