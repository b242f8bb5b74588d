#include "gui/export/Marking.h"

#include "gui/export/SheetLayout.h"
#include "gui/scene/SceneJson.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// Returns, for example: tabby (41.2%)
QString topPredictionOf(const RunSpec& spec, CacheAccess& access)
{
    const auto run = tryGetRun(access, spec);
    const std::vector<Prediction> top = run->predictions(1);
    return top.empty() ? QString() : top[0].label + " (" + classScoreText(top[0].score, run->shape().scoring) + ')';
}

/// Returns the slide's settings but its view, as FLAG=VALUE.
QString settingsOf(const Slide& slide)
{
    QJsonObject values = toJson(slide.scene)["settings"].toObject();
    values.remove("view");
    values["model"] = slide.scene.run.model;
    QStringList pairs;
    for (const QString& flag : values.keys())
        pairs << flag + '=' + values[flag].toString().replace('\n', ' ');
    return pairs.join("; ");
}

} // namespace

QStringList markingColumns()
{
    return {"student", "question", "view", "settings", "prediction_before", "prediction_after", "answer", "file"};
}

MarkedAnswer markAnswer(const Deck& handIn, int index, const QString& name, bool wantsPage, CacheAccess& access)
{
    const Slide& slide = handIn.lesson.slides[index];
    Scene scene = deckScene(handIn, index, &access);
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    const bool hasRun = scene.kind() != SceneKind::Text;
    const QString before = hasRun ? topPredictionOf(experimentView().baseRun(scene.run), access) : QString();
    const QString after = hasRun && scene.run.isExperiment() ? topPredictionOf(scene.run, access) : before;
    const QString settings = settingsOf(slide);
    MarkedAnswer marked{
        {handIn.lesson.student, slide.question, resolved.view->name(), settings, before, after, slide.answer, name}};
    if (!wantsPage)
        return marked;

    scene.sheet = {.width = 1100, .title = handIn.lesson.student, .hasCaption = false};
    QStringList lines{QString("Question %1 of %2: ").arg(index + 1).arg(handIn.lesson.slides.size()) + slide.question,
                      "File: " + name, "Settings: " + settings};
    if (!before.isEmpty())
        lines << "Prediction: " + (scene.run.isExperiment() ? before + " before, and " + after + " after" : before);
    // An answer cannot pass for one of the lines above, since each of its own has a mark.
    lines << (slide.answer.trimmed().isEmpty() ? "No answer." : "Answer:");
    for (const QString& line : slide.answer.split('\n', Qt::SkipEmptyParts).mid(0, 100))
        lines << "› " + line;
    if (const QStringList rest = slide.answer.split('\n', Qt::SkipEmptyParts).mid(100); !rest.isEmpty())
        lines << "› " + rest.join(' ');
    Figure figure = composeSheet(resolved, scene.sheet);
    appendNotes(figure, Theme::of(false), lines.join('\n'));
    const double inches = figure.inches;
    marked.page = {std::move(figure), inches};
    return marked;
}

QByteArray spreadsheetLine(QStringList cells)
{
    static const QRegularExpression misread(R"(\A\s*[-+=@＝＋－＠]|\A[\t\r]|\A[\s.,($]*\d[-+\d\s.,:/%)eE]*\z)");
    for (QString& cell : cells)
        cell =
            QString(cell.contains(misread) ? "\"'" : "\"") + QString(cell).replace('"', "\"\"").remove(QChar(0)) + '"';
    return cells.join(',').toUtf8() + "\r\n";
}

} // namespace vitrine
