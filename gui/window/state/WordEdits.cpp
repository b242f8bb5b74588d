#include "gui/window/state/WordEdits.h"

#include "gui/engine/models/Words.h"
#include "gui/scene/Text.h"
#include "gui/scene/WordText.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

QStringList wordsIn(const Session& session)
{
    const RunSpec& run = session.scene().run;
    if (run.labels.isEmpty())
        return run.words.isEmpty() ? suggestedWords(run.photo.name) : run.words;
    QStringList listed = session.rendered().run->labels->full;
    listed.removeDuplicates();
    return listed;
}

/// The classes that were chosen stay so. `shown` takes the place of `replaced` among them, or else becomes class A.
void setWords(Session& session, const QStringList& list, const QString& shown = {}, const QString& replaced = {})
{
    checkWords(list, {});
    const RenderedFigure& rendered = session.rendered();
    std::vector<int> classes;
    for (int slot = 0; slot < std::min(session.scene().figure.classCount(), int(rendered.at.classes.size())); ++slot) {
        const QString& word = rendered.run->labels->full[rendered.at.classes[slot]];
        if (const auto index = list.indexOf(word == replaced ? shown : word); index >= 0)
            classes.push_back(int(index));
    }
    if (const int index = int(list.indexOf(shown)); index >= 0 && std::ranges::count(classes, index) == 0) {
        classes.resize(std::max<std::size_t>(1, classes.size()));
        classes[0] = index;
    }
    session.edit([&](Scene& scene) {
        scene.run.words = list;
        scene.run.labels.clear();
        scene.figure.classNames.clear();
        scene.figure.classIndices = classes;
    });
    if (!shown.isEmpty())
        session.showWordMap();
}

} // namespace

void addWords(Session& session, const QString& typed)
{
    static const QRegularExpression separator("[,\n]");
    QStringList words = typed.split(separator);
    for (QString& word : words)
        word = word.simplified();
    words.removeAll(QString());
    checkWords(words.isEmpty() ? QStringList{QString()} : words, {});
    setWords(session, wordsIn(session) + words, words[0]);
}

void replaceWord(Session& session, const QString& word, const QString& typed)
{
    const QString replacement = typed.simplified();
    QStringList list = wordsIn(session);
    if (const auto place = list.indexOf(word); place >= 0)
        list[place] = replacement;
    else
        list << replacement;
    setWords(session, list, replacement, word);
}

void removeWord(Session& session, const QString& word)
{
    QStringList list = wordsIn(session);
    list.removeAll(word);
    if (list.isEmpty())
        throw makeError(Error::Code::Usage, {}, "The model needs at least one word.", "Add another first.");
    setWords(session, list);
}

} // namespace vitrine
