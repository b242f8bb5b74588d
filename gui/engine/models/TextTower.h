#pragma once

#include "core/base/Progress.h"
#include "core/text/Tokenizer.h"

#include <QHash>
#include <QStringList>

#include <memory>
#include <mutex>
#include <vector>

namespace vitrine {

struct LoadOptions;
struct ModelShape;
struct TextEncoder;

struct EncodedText {
    TokenizedText tokens;
    std::vector<float> embedding; ///< [E], of length 1
};

/// A checkpoint's tokenizer and text encoder, with the sentences that they have encoded. For any thread.
class TextTower {
public:
    TextTower(const QString& path, const ModelShape& shape, const LoadOptions& options, const Progress& progress);
    ~TextTower();

    /// Runs the encoder on those that are new to it. What was done before a cancellation is kept.
    std::vector<std::shared_ptr<const EncodedText>> encode(const QStringList& sentences,
                                                           const Progress& progress) const;
    /// Whether the encoder reads all of it.
    bool fits(const QString& text) const;
    /// How many sentences have gone through the encoder.
    qint64 encodedCount() const;
    std::size_t bytes() const;

private:
    std::unique_ptr<const Tokenizer> m_tokenizer;
    std::unique_ptr<const TextEncoder> m_encoder;

    mutable std::mutex m_mutex;
    mutable QHash<QString, std::shared_ptr<const EncodedText>> m_known; ///< Far too many and small for the Cache.
    mutable qint64 m_encodedCount = 0;
};

} // namespace vitrine
