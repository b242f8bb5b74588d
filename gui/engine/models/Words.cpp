#include "gui/engine/models/Words.h"

#include "core/checkpoint/Checkpoint.h"
#include "core/model/TextEncoder.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/io/LabelFile.h"
#include "gui/scene/Text.h"
#include "gui/scene/WordText.h"

#include <QCryptographicHash>

#include <iterator>
#include <map>

namespace vitrine {
namespace {

/// The model with its words; or, if suggested ones cannot be encoded, as it was and with the reason.
struct WordedModel {
    LoadedModel model;
    Warnings warnings;
    SourceFile source;

    std::size_t bytes() const { return model.bytes() + (model.words ? model.words->tower->bytes() : 0); }
};

QString digestOfWords(const QString& prompt, const QStringList& words)
{
    return QCryptographicHash::hash(cacheKey(prompt, words.join('\n')).toUtf8(), QCryptographicHash::Sha256).toHex();
}

/// One warning of each kind, on the first word that it concerns.
Warnings warningsOnTokens(const Words& words)
{
    QStringList cut;
    QStringList unknown;
    QStringList twins;
    std::map<std::vector<int>, qsizetype> firstWithIds;
    for (qsizetype i = 0; i < words.list.size(); ++i) {
        const TokenizedText& tokens = words.texts[i]->tokens;
        const auto quoted = [&](qsizetype index) {
            const QString& word = words.list[index];
            return "“" + (word.size() > 40 ? word.left(40) + "…" : word) + "”";
        };
        if (tokens.kept)
            cut << QString("With its prompt, %1 is longer than the %2 tokens that the model reads. It was cut after "
                           "“…%3”.")
                       .arg(quoted(i), QString::number(tokens.ids.size()),
                            QString::fromStdString(*tokens.kept).trimmed().right(40));
        if (tokens.hasUnknown)
            unknown << "With its prompt, " + quoted(i) + " has characters that are not in the model's vocabulary.";
        if (const auto [first, isNew] = firstWithIds.try_emplace(tokens.ids, i); !isNew)
            twins << "The model reads " + quoted(first->second) + " and " + quoted(i) +
                         " as the same tokens, so they split one share.";
    }

    Warnings warnings;
    const auto warn = [&](const QStringList& causes, const char* remedy) {
        const QString more = causes.size() > 1 ? QString(" The same goes for %1 more.").arg(causes.size() - 1) : "";
        if (!causes.isEmpty())
            warnings.push_back({{}, (causes[0] + more).toStdString(), remedy});
    };
    warn(cut, "Shorten the word or the prompt.");
    warn(unknown, "It reads them all as one “unknown” token, so try English words.");
    warn(twins, "Leave one of them out.");
    return warnings;
}

/// A text that is too long is cut, as in the library, unless the prompt pushes the word itself out.
void requireWordRead(const TextTower& tower, const QString& prompt, const QString& word)
{
    const QString before = prompt.section("{}", 0, 0);
    if (!tower.fits(before + word) && (tower.fits(word) || !tower.fits(before + 'a')))
        throw makeError(Error::Code::Usage, "--prompt",
                        QString("The prompt is so long that the model would not read “%1”.").arg(word.left(40)),
                        "Shorten the prompt, or move its {} forward.");
}

/// Each word's embedding is the mean of its unit embeddings in all the prompts, brought back to length 1.
std::vector<std::shared_ptr<const EncodedText>> encodeInPrompts(const Words& words, const QStringList& prompts,
                                                                const Progress& progress)
{
    QStringList sentences;
    for (const QString& prompt : prompts)
        for (const QString& word : words.list)
            sentences << QString(prompt).replace("{}", word);
    if (sentences.size() > maximumWords)
        throw makeError(Error::Code::Limit, "--prompt", "The words and prompts make over 100,000 sentences.",
                        "Give fewer.");
    auto texts = words.tower->encode(sentences, progress);
    const qsizetype count = words.list.size();
    for (qsizetype i = 0; i < sentences.size(); ++i)
        if (texts[i]->tokens.kept)
            requireWordRead(*words.tower, prompts[i / count], words.list[i % count]);
    for (qsizetype word = 0; word < count && prompts.size() > 1; ++word) {
        EncodedText mean = *texts[word];
        auto sum = Vector::Map(mean.embedding.data(), std::ssize(mean.embedding));
        for (qsizetype i = word + count; i < sentences.size(); i += count)
            sum += Vector::Map(texts[i]->embedding.data(), sum.size());
        sum.normalize();
        texts[word] = std::make_shared<const EncodedText>(std::move(mean));
    }
    texts.resize(count);
    return texts;
}

WordedModel withEncodedWords(CacheAccess& access, const std::shared_ptr<const LoadedModel>& checkpoint,
                             const RunSpec& spec, Words words)
{
    WordedModel worded{*checkpoint};
    if (!spec.labels.isEmpty()) {
        worded.source = SourceFile::withBytes(spec.labels);
        const QStringList listed = readWordFile(spec.labels, maximumWords, &worded.warnings);
        // Published lists repeat names. Both stay, so that the classes keep their indices, and a warning says so.
        for (const QString& word : listed)
            checkWords({word}, spec.labels);
        words.list += listed;
        if (words.list.size() > maximumWords)
            checkWords(words.list, spec.labels);
    }

    words.checkpoint = checkpoint;
    words.tower = access.compute(checkpoint->key, [&](CacheAccess&) {
        return TextTower(modelSource(spec.model).require(spec.model), checkpoint->shape, loadOptionsOf(spec),
                         {access.progress().stop}); // The progress counts words.
    });
    std::vector<std::string> labels;
    for (const QString& word : words.list)
        labels.push_back(word.toStdString());
    words.texts = encodeInPrompts(words, spec.prompt.split('\n'), access.progress());
    std::ranges::copy(warningsOnTokens(words), std::back_inserter(worded.warnings));

    Matrix embeddings(words.texts.size(), words.texts[0]->embedding.size());
    for (Eigen::Index i = 0; i < embeddings.rows(); ++i)
        embeddings.row(i) = Vector::Map(words.texts[i]->embedding.data(), embeddings.cols());
    Model model = withWords(*checkpoint->model, embeddings, std::move(labels));
    model.shape.scoring = spec.scoring.value_or(Scoring::Softmax);

    worded.model.shape = model.shape;
    worded.model.model = std::make_shared<const Model>(std::move(model));
    worded.model.readOutKey += cacheKey(digestOfWords(spec.prompt, words.list));
    worded.model.words = std::make_shared<const Words>(std::move(words));
    return worded;
}

bool hasOneModel(Scene scene)
{
    return std::ranges::all_of(scene.models(), [&](const QString* name) { return *name == scene.run.model; });
}

} // namespace

QStringList suggestedWords(const QString& photo)
{
    static const QHash<QString, QStringList> ofSamples{
        {"sample:chelsea", {"a cat", "a dog", "an eye", "whiskers"}},
        {"sample:coffee", {"a cup of coffee", "a spoon", "a saucer", "a wooden table"}},
        {"sample:rocket", {"a rocket", "a steel tower", "the sky", "a lighthouse"}},
        {"sample:astronaut", {"an astronaut", "a flag", "a space shuttle", "a helmet"}},
        {"sample:camera", {"a man", "a camera", "a tripod", "grass"}}};
    return ofSamples.value(photo, {"a person", "an animal", "a plant", "food", "a building", "a vehicle"});
}

std::shared_ptr<const LoadedModel>
tryGetWithWords(CacheAccess& access, const std::shared_ptr<const LoadedModel>& checkpoint, const RunSpec& spec)
{
    const bool suggests = spec.words.isEmpty() && spec.labels.isEmpty();
    if (suggests && spec.photo.isEmpty())
        return checkpoint;
    const Words words{suggests ? suggestedWords(spec.photo.name) : spec.words, suggests};
    const QString key = cacheKey(checkpoint->readOutKey, digestOfWords(spec.prompt, words.list), suggests, spec.labels);
    const auto worded = access.tryGet(key, [=](CacheAccess& waiting) {
        try {
            return withEncodedWords(waiting, checkpoint, spec, words);
        } catch (const Error& error) {
            if (!suggests)
                throw;
            // Nobody asked for these words, and the image's own views need none.
            return WordedModel{*checkpoint, {{error.subject(), error.cause(), error.remedy()}}};
        }
    });
    if (!worded)
        return {};
    access.warn(worded->warnings);
    return {worded, &worded->model};
}

std::optional<Error> lacksWords(const LoadedModel& model)
{
    if (model.words)
        return std::nullopt;
    if (!model.shape.takesWords())
        return makeError(Error::Code::Model, model.title, "This model has no text encoder, so it cannot read words.",
                         "Choose CLIP or SigLIP.");
    if (model.checkpoint)
        return makeError(Error::Code::Model, model.title, "Taught classes take the place of this model's words.",
                         "Leave the classes out.");
    return makeError(Error::Code::Model, model.title, "This model's classes are words, and it has been given none.",
                     "Type some beside the photo, or give --word 'a cat' --word 'a dog' or --labels FILE.");
}

void requireWordsUsed(const Scene& scene, const LoadedModel& model)
{
    const bool hasWords = !scene.run.words.isEmpty();
    const bool usesNone = !model.shape.takesWords() || model.checkpoint;
    if (const auto error = lacksWords(model);
        error && usesNone && (hasWords || scene.run.prompt != RunSpec().prompt) && hasOneModel(scene))
        throw Error(Error::Code::Usage, hasWords ? "--word" : "--prompt", error->subject() + ": " + error->cause(),
                    error->remedy());
}

Scene withSettledWords(Scene scene, const LoadedModel& model)
{
    if (!model.words && hasOneModel(scene)) {
        scene.run.words.clear();
        scene.run.prompt = RunSpec().prompt;
    }
    const bool hasOnePhoto = scene.comparePhoto.isEmpty() && scene.figure.rows.isEmpty();
    if (model.words && scene.run.words.isEmpty() && scene.run.labels.isEmpty() && hasOnePhoto)
        scene.run.words = suggestedWords(scene.run.photo.name);
    return scene;
}

} // namespace vitrine
