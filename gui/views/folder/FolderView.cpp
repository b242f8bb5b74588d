#include "gui/views/folder/FolderView.h"

#include "gui/engine/models/Explanations.h"
#include "gui/engine/training/TrainingPlan.h"

namespace vitrine {
namespace {

View::Info withFolderSettings(View::Info info)
{
    info.page = Page::Folder;
    info.needs = Needs::Nothing;
    info.settings.insert(info.settings.end(),
                         {setting::folder, setting::split, setting::labelColumn, setting::folderNumbers});
    return info;
}

} // namespace

FolderView::FolderView(Info info) : View(withFolderSettings(std::move(info))) {}

Phrases folderPhrases(const Folder& folder)
{
    const QString split = folder.data.chosen.name;
    return {"in “" + isolated(folder.title) + (split.isEmpty() ? "" : " / " + isolated(split)) + "”"};
}

QRectF drawProgress(const Surface& surface, const QRectF& area, const Pass::Status& status)
{
    if (status.isDone)
        return area;
    const double y = area.bottom() - 7;
    const QRectF bar(area.left(), y - 2.5, 90, 5);
    surface.figure.box(bar, 2.5, surface.colours.line);
    surface.figure.box(
        {bar.topLeft(), QSizeF(5 + 85.0 * double(status.done) / double(std::max<qsizetype>(1, status.total)), 5)}, 2.5,
        surface.colours.accent);
    QString text = status.doing;
    if (status.total > 0)
        text += ": " + countText(status.done) + " of " + countText(status.total);
    if (status.secondsLeft)
        text += ". About " + durationText(*status.secondsLeft) + " left in all";
    surface.figure.text({bar.right() + 10, y}, text, surface.muted(), Align::Left, area.right() - bar.right() - 10);
    return area.adjusted(0, 0, 0, -22);
}

std::pair<QRectF, QRectF> partArea(const QRectF& area, double width, double height)
{
    if (area.width() >= 600 || area.height() < 2 * height)
        return {area.adjusted(0, 0, -std::round(width) - 14, 0),
                area.adjusted(area.width() - std::round(width), 0, 0, 0)};
    return {area.adjusted(0, height + 10, 0, 0), {area.topLeft(), QSizeF(area.width(), height)}};
}

std::function<void(Scene&)> photoOpener(const FolderRun& run, const QString& photo, std::vector<int> classes)
{
    const ModelShape& shape = run.model->shape;
    const int count = shape.classes;
    std::erase_if(classes, [&](int index) { return index < 0 || index >= count; });
    classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
    return [=, words = run.spec.words,
            view = count > 0              ? &viewOf(usualMethod(shape))
                   : shape.hasAttention() ? &attentionView()
                                          : &reachView()](Scene& scene) {
        scene.run.photo.name = photo;
        scene.run.words = words;
        FigureSpec& figure = scene.figure;
        figure.view = view->name();
        figure.layer = 0;
        figure.query = {};
        figure.methods.clear();
        figure.classNames.clear();
        figure.classIndices = classes;
    };
}

QString learntFromCaution(const FolderRun& run)
{
    const bool mayHave = (run.model->checkpoint || run.model->trained) &&
                         splitKindOf(run.folder->data.chosen.name) <= SplitKind::Training;
    return mayHave ? "If the model learnt from these photos, it does worse on new ones." : "";
}

QString accuracyText(double share)
{
    return QString::number(100 * share, 'f', 1) + '%';
}

QString intervalText(const Estimate& estimate)
{
    return "95% interval " + accuracyText(estimate.low) + " to " + accuracyText(estimate.high);
}

RawValues emptyTable(const QStringList& headings, int numbers)
{
    return {.axes = {"row", "column"}, .shape = {0, numbers}, .headings = headings};
}

void addRow(RawValues& table, const QStringList& texts, const std::vector<float>& numbers)
{
    ++table.shape[0];
    table.texts << texts;
    table.values.insert(table.values.end(), numbers.begin(), numbers.end());
}

} // namespace vitrine
