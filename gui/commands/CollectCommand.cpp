#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/Interruption.h"
#include "gui/engine/SettingsFile.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/export/Marking.h"
#include "gui/export/Outputs.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"

#include <QDirIterator>
#include <QSettings>
#include <QTemporaryDir>

namespace vitrine {
namespace {

/// A folder stands for the lessons in it and below it, in sorted order.
QStringList handInsOf(const Arguments& arguments)
{
    QStringList files;
    for (const QString& operand : arguments.operands()) {
        QStringList found;
        for (QDirIterator walk(literalPath(operand), QDir::Files, QDirIterator::Subdirectories); walk.hasNext();) {
            if (const QString path = walk.next(); isLesson(path))
                found << path;
            else
                printWarnings({{path.toStdString(), "This is no hand-in, and was skipped."}});
        }
        found.sort();
        files << (QFileInfo(literalPath(operand)).isDir() ? found : QStringList{operand});
    }
    if (files.isEmpty())
        arguments.refuse("Give hand-ins, or a folder of them.");
    return files;
}

/// Reads and computes hand-ins one after the other, and keeps nothing of them but the model that was used last.
class Marker {
public:
    Marker(QStringList models, bool wantsPages) : m_models(std::move(models)), m_wantsPages(wantsPages) {}

    std::vector<MarkedAnswer> answersIn(const QString& path, const Progress& progress)
    {
        const QTemporaryDir unpacked;
        if (!unpacked.isValid())
            throw makeError(Error::Code::Write, QDir::tempPath(), "Its photos cannot be unpacked here.",
                            "Set TMPDIR to a folder that you may write to.");
        const Lesson lesson = readLesson(path);
        const Deck handIn{.lesson = handInOf(lesson, lesson.student), .surroundings = {unpacked.path(), m_models}};
        if (lesson.student.trimmed().isEmpty() || handIn.lesson.slides.empty())
            throw makeError(Error::Code::Read, path,
                            "This lesson was not handed in: it has no student's name, or no question.",
                            "Ask for the file that “Hand in” saves.");
        checkViews(handIn.lesson, path);
        ensureLessonModels(handIn);
        std::vector<MarkedAnswer> answers;
        for (int index = 0; index < int(handIn.lesson.slides.size()); ++index) {
            auto access = std::make_unique<CacheAccess>(m_cache, progress);
            answers.push_back(markAnswer(handIn, index, QFileInfo(path).fileName(), m_wantsPages, *access));
            printWarnings(access->warnings());
            m_previous = std::move(access);
        }
        return answers;
    }

private:
    QStringList m_models;
    bool m_wantsPages;
    Cache m_cache{0};
    std::unique_ptr<CacheAccess> m_previous;
};

int collect(const Arguments& arguments)
{
    const QStringList files = handInsOf(arguments);
    const QString output = arguments.output();
    const bool isPdf = output.endsWith(".pdf", Qt::CaseInsensitive);
    if (!isPdf && !output.endsWith(".csv", Qt::CaseInsensitive))
        arguments.refuse("Name a .pdf to mark, or a .csv table.");
    requireWritable(planOutputs({files[0]}, output, files), arguments.has("replace"));
    useSettingsFile();
    QStringList models = QSettings().value("ownModels").toStringList();
    if (arguments.has(setting::model))
        models.prepend(arguments.value(setting::model.flag));

    const Interruption interruption;
    Marker marker(models, isPdf);
    ProgressLine progress("Collecting");
    qsizetype failed = 0;
    writeFile(output, [&](const ByteSink& sink) {
        PdfStream pdf("Hand-ins", PdfStream::Images::Jpeg);
        QCryptographicHash written(sealHash);
        if (!isPdf) // Excel reads UTF-8 only after a byte-order mark.
            sink("\xEF\xBB\xBF" + markingColumns().join(',').toUtf8() + "\r\n");
        for (qsizetype index = 0; index < files.size(); ++index) {
            progress.show(index, files.size());
            std::vector<MarkedAnswer> answers;
            try {
                answers = marker.answersIn(files[index], {Interruption::token()});
            } catch (const Error& error) {
                const std::string path = files[index].toStdString();
                progress.clear();
                printError(error.subject() == path ? error : Error(error.code(), path, error.what()));
                ++failed;
            }
            for (const MarkedAnswer& answer : answers) {
                const QByteArray bytes = isPdf ? pdf.add(answer.page) : spreadsheetLine(answer.cells);
                written.addData(bytes);
                sink(bytes);
            }
        }
        if (failed == files.size())
            throw makeError(Error::Code::Read, output, "No hand-in could be read, so nothing was written.");
        if (isPdf)
            sink(sealedPdfEnd(written, pdf.finish()));
    });
    progress.clear();
    printNote(QString("Collected %1 of %2.")
                  .arg(countText(files.size() - failed), countText(files.size(), "hand-in", "hand-ins")));
    printLine(output);
    return failed > 0 ? 1 : 0;
}

} // namespace

const Command& collectCommand()
{
    static const Command command{
        "collect",
        "HAND_INS... -o OUT",
        "Turn students' hand-ins, or folders of them, into one PDF to mark or one table.\n"
        "Every figure and prediction is computed again. --model says where a local model is.",
        {setting::model},
        {outputOption("A .pdf or a .csv."), replaceOption("a table, or a PDF that has been marked")},
        collect};
    return command;
}

} // namespace vitrine
