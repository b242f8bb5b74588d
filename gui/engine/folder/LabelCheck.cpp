#include "gui/engine/folder/LabelCheck.h"

namespace vitrine {

LabelCheck::LabelCheck(CacheAccess&, const FolderRun& run, const std::shared_ptr<const Survey>& finished)
    : Pass(run.folder->path), m_photos(run.folder->photos.size())
{
    findCopiesWithin(*run.folder, finished->digests());
    const auto doubt = [this, finished](const Progress& progress) {
        std::vector<int> photos;
        const std::vector<HeldOut> all = judgeHeldOut(finished->examples(photos), {}, progress);
        std::vector<DoubtedLabel> doubts;
        for (std::size_t i = 0; i < all.size(); ++i)
            if (all[i].likeliest >= 0)
                doubts.push_back({all[i], photos[i]});
        std::ranges::stable_sort(doubts, std::greater(), &HeldOut::doubt);
        const auto lock = lockResults();
        m_doubts = std::move(doubts);
    };
    add({.doing = "Judging each label by the other photos", .then = doubt});

    // The other splits are read for their digests alone.
    const PhotoMeasure nothing{"pixels", 0, run.spec.optionsForMany(),
                               [](int, const QImage&, CacheAccess&) { return Vector(); }};
    for (const Split& split : run.folder->data.others) {
        QStringList photos;
        QStringList labels;
        for (const PhotoClass& each : split.classes) {
            photos += each.photos;
            labels.resize(photos.size(), each.name);
        }
        const auto use = [=, this, name = split.name](int index, const FeatureStore::Record& record) {
            if (const int first = m_firsts.value(record.digest, -1); first >= 0)
                m_copies.push_back({first, photos[index], name, labels[index]});
        };
        add({"Looking for copies in “" + split.name + "”", photos, nothing, use});
    }
}

void LabelCheck::findCopiesWithin(const Folder& folder, const QList<QByteArray>& digests)
{
    for (int photo = 0; photo < digests.size(); ++photo) {
        if (digests[photo].isEmpty())
            continue;
        const int first = m_firsts[digests[photo]] = m_firsts.value(digests[photo], photo);
        if (folder.labelOf[first] != folder.labelOf[photo])
            m_copies.push_back(
                {first, folder.photos[photo], folder.data.chosen.name, folder.labels[folder.labelOf[photo]]});
    }
}

std::vector<DoubtedLabel> LabelCheck::doubts() const
{
    const auto lock = lockResults();
    return m_doubts;
}

std::vector<CopiedPhoto> LabelCheck::copies() const
{
    const auto lock = lockResults();
    return m_copies;
}

} // namespace vitrine
