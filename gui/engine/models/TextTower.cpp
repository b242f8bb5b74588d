#include "gui/engine/models/TextTower.h"

#include "core/checkpoint/Checkpoint.h"
#include "core/model/TextEncoder.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

/// Besides those that are asked for. They take about 4 kB each.
constexpr qsizetype spareSentences = 12'000;
constexpr std::size_t sentencesAtOnce = 16;

} // namespace

TextTower::TextTower(const QString& path, const ModelShape& shape, const LoadOptions& options, const Progress& progress)
{
    const std::vector<std::filesystem::path> folders = checkpointFolders(toPath(path), options);
    const std::filesystem::path& folder = hasTokenizer(folders.front()) ? folders.front() : folders.back();
    m_tokenizer = loadTokenizer(folder, shape.tokenizer);
    m_encoder = std::make_unique<const TextEncoder>(loadTextEncoder(toPath(path), options, progress));
    if (m_tokenizer->vocabularySize() > m_encoder->vocabulary)
        throw makeError(Error::Code::Model, QString::fromStdU16String(folder.u16string()),
                        QString("The tokenizer has %1 tokens, and the text encoder knows only %2.")
                            .arg(m_tokenizer->vocabularySize())
                            .arg(m_encoder->vocabulary),
                        "Use the tokenizer's files that were published with these weights.");
}

TextTower::~TextTower() = default;

std::vector<std::shared_ptr<const EncodedText>> TextTower::encode(const QStringList& sentences,
                                                                  const Progress& progress) const
{
    std::vector<std::shared_ptr<const EncodedText>> texts;
    std::vector<qsizetype> missing;
    {
        const std::scoped_lock lock(m_mutex);
        for (const QString& sentence : sentences)
            if (!texts.emplace_back(m_known.value(sentence)))
                missing.push_back(std::ssize(texts) - 1);
        if (m_known.size() > sentences.size() + spareSentences)
            m_known.removeIf([](const auto& entry) { return entry.value().use_count() == 1; });
    }

    for (std::size_t first = 0; first < missing.size(); first += sentencesAtOnce) {
        progress.report(std::int64_t(first), std::ssize(missing));
        const std::size_t count = std::min(sentencesAtOnce, missing.size() - first);
        std::vector<TokenizedText> tokens;
        std::vector<std::vector<int>> ids;
        for (std::size_t i = 0; i < count; ++i) {
            tokens.push_back(m_tokenizer->tokenize(sentences[missing[first + i]].toStdString(), m_encoder->length()));
            ids.push_back(tokens.back().ids);
        }
        const Matrix embeddings = encodeTexts(*m_encoder, ids, {progress.stop});

        const std::scoped_lock lock(m_mutex);
        for (std::size_t i = 0; i < count; ++i) {
            const auto row = embeddings.row(Eigen::Index(i));
            const qsizetype index = missing[first + i];
            texts[index] = std::make_shared<const EncodedText>(EncodedText{tokens[i], {row.begin(), row.end()}});
            m_known[sentences[index]] = texts[index];
        }
        m_encodedCount += qint64(count);
    }
    return texts;
}

bool TextTower::fits(const QString& text) const
{
    return !m_tokenizer->tokenize(text.toStdString(), m_encoder->length()).kept;
}

qint64 TextTower::encodedCount() const
{
    const std::scoped_lock lock(m_mutex);
    return m_encodedCount;
}

std::size_t TextTower::bytes() const
{
    return m_encoder->bytes();
}

} // namespace vitrine
