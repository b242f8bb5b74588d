#pragma once

#include "core/base/Matrix.h"

#include <QElapsedTimer>
#include <QFile>
#include <QHash>

#include <optional>

namespace vitrine {

/// One vector for each of many photos, such as a model's features, in a file of the cache folder. It holds no names and
/// no pixels. A record that is torn or damaged is passed over, and a disk that cannot be written only makes work
/// slower.
class FeatureStore {
public:
    /// This limit is for all such files together. Those that were used longest ago go first.
    static constexpr qint64 mostBytes = 2'000'000'000;

    struct Record {
        QByteArray digest; ///< Of the photo's pixels.
        Vector features;
    };

    /// `key` stands for all that decides the features but the pixels. This file grows to `share` of the budget at most.
    FeatureStore(const QString& key, int width, qint64 budget = mostBytes, double share = 1);
    ~FeatureStore() { flush(); }

    /// Stands for the file as it is now, read with these `settings`. It spares reading a known file for its digest.
    static QByteArray stampOf(const QString& path, const QString& settings);

    /// By a stamp or a digest. Any thread may ask, and only what was stored before this was made is known.
    bool has(const QByteArray& stampOrDigest) const { return m_offsets.contains(stampOrDigest); }
    std::optional<Record> find(const QByteArray& stampOrDigest);
    /// It reaches the disk within about a second.
    void add(const QByteArray& stamp, const Record& record);

private:
    qint64 recordBytes() const;
    void flush();

    int m_width;
    qint64 m_budget;
    qint64 m_ownBudget;
    QFile m_file;
    QHash<QByteArray, qint64> m_offsets;
    QByteArray m_unwritten;
    QElapsedTimer m_sinceFlush;
};

} // namespace vitrine
