#include "gui/scene/WordText.h"

#include "gui/scene/Text.h"

#include <QSet>

namespace vitrine {
namespace {

void checkWordLength(const QString& text, const QString& subject)
{
    if (text.size() > maximumWordLength)
        throw makeError(Error::Code::Limit, subject,
                        QString("“%1…” is over the limit of 1,000 characters.").arg(text.left(30)), "Shorten it.");
}

} // namespace

void checkWords(const QStringList& words, const QString& subject)
{
    if (words.size() > maximumWords)
        throw makeError(Error::Code::Limit, subject, "There are more words than the limit of 100,000.", "Give fewer.");
    QSet<QString> seen;
    for (const QString& word : words) {
        checkWordLength(word, subject);
        const QString plain = word.simplified().normalized(QString::NormalizationForm_C).toLower();
        if (plain.isEmpty())
            throw makeError(Error::Code::Usage, subject, "A word is empty.", "Type something, such as “a cat”.");
        if (word.contains('\n'))
            throw makeError(Error::Code::Usage, subject, "A word has a line break in it.", "Give each word by itself.");
        if (seen.contains(plain))
            throw makeError(Error::Code::Usage, subject, QString("“%1” is among the words already.").arg(word),
                            "Give each word once, or the two would split one share.");
        seen << plain;
    }
}

void checkPrompt(const QString& prompt, const QString& subject)
{
    if (prompt.count('\n') >= maximumPrompts)
        throw makeError(Error::Code::Limit, subject, "There are more prompts than the limit of 100.", "Give fewer.");
    for (const QString& line : prompt.split('\n')) {
        checkWordLength(line, subject);
        if (line.count("{}") != 1)
            throw makeError(Error::Code::Usage, subject, "The prompt needs one {}, where each word goes.",
                            "Write it as in “a photo of {}.”, or as “{}” for the word alone.");
    }
}

TextForm<QStringList> wordsText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        const QStringList words = text.isEmpty() ? QStringList() : text.split('\n');
        checkWords(words, "--" + flag);
        return words;
    };
    return {"TEXT", [](const QStringList& words) { return words.join('\n'); }, parse, true};
}

TextForm<QString> promptText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        checkPrompt(text, "--" + flag);
        return text;
    };
    return {"TEXT", [](const QString& prompt) { return prompt; }, parse, true};
}

} // namespace vitrine
