#include "gui/commands/Asking.h"

#include "gui/commands/Console.h"
#include "gui/engine/Photo.h"
#include "gui/export/CommandText.h"
#include "gui/io/photos/PhotoReader.h"

#include <iostream>

namespace vitrine {
namespace {

/// A model is loaded before any photo is used, so its questions would otherwise come in a round of their own.
std::optional<Error> questionsAboutFirstPhoto(const Arguments& arguments)
{
    try {
        if (const QString first = expandFolders(arguments.operands().mid(0, 1)).value(0); !Source{first}.moves())
            loadPhoto(first, nullptr, arguments.scene().run.photoOptions());
    } catch (const Error& error) {
        if (!error.questions().empty())
            return error;
    }
    return std::nullopt;
}

void removeFlag(QStringList& words, const QString& flag)
{
    words.removeIf([&](const QString& word) { return word.startsWith(flag + '='); });
    for (qsizetype at = words.indexOf(flag); at >= 0 && at + 1 < words.size(); at = words.indexOf(flag))
        words.remove(at, 2);
}

} // namespace

void printQuestions(const Error& error, const Command& command, const Arguments& arguments, QStringList words)
{
    constexpr std::size_t mostListed = 8;
    Questions questions = error.questions();
    printError(error);
    const auto isAboutPhotos = [](const Question& question) {
        return question.flag == "levels" || question.flag == "bands";
    };
    if (contains(command.settings, setting::levels) && std::ranges::none_of(questions, isAboutPhotos)) {
        if (const std::optional<Error> more = questionsAboutFirstPhoto(arguments)) {
            printError(*more);
            questions.insert(questions.end(), more->questions().begin(), more->questions().end());
        }
    }

    QStringList answers;
    for (const Question& question : questions) {
        const QString flag = "--" + QString::fromStdString(question.flag);
        if (flag != "--" + setting::compareSettings.flag)
            removeFlag(words, flag);
        answers << flag;
        if (!question.likeliest.empty())
            answers << QString::fromStdString(question.likeliest);
        if (question.choices.size() < 2 || question.choices.size() > mostListed)
            continue;
        std::cerr << "  --" << question.flag << " is one of";
        for (const std::string& choice : question.choices)
            std::cerr << (&choice == question.choices.data() ? " " : ", ") << choice;
        std::cerr << '\n';
    }
    const qsizetype end = words.contains("--") ? words.indexOf("--") : words.size();
    std::cerr << (asksAboutBurnedInText(error) ? "If that may be seen, run:\n  "
                  : questions.size() == 1      ? "Check the likeliest answer, and run:\n  "
                                               : "Check the likeliest answers, and run:\n  ")
              << commandLine(words.first(end) + answers + words.sliced(end)).toStdString() << '\n';
}

} // namespace vitrine
