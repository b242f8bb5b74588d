#include "gui/export/CommandText.h"

#include "gui/views/View.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

bool showsTwo(const Scene& scene, const View& view)
{
    return scene.compares() || (view.accepts(setting::classNames) && scene.figure.classCount() > 1);
}

QString posixLine(QStringList words)
{
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_@%+:,./=-]+\z)");
    for (QString& word : words)
        if (!word.contains(harmless))
            word = '\'' + word.replace("'", R"('\'')") + '\'';
    return "vitrine " + words.join(' ');
}

QString powerShellLine(QStringList words)
{
    static const QRegularExpression harmless(R"(\A(--?[a-z][a-z-]*|[A-Za-z0-9_./][A-Za-z0-9_:./=-]*)\z)");
    static const QRegularExpression singleQuote("(['‘’‚‛])"); // PowerShell takes each of them for the first.
    static const QRegularExpression doubleQuote("(\\\\*)\"");
    // Versions 5 and 7 hand a program a double quote, or an empty word, in different ways. This asks for the older.
    const bool differs = words.contains("") || !words.filter("\"").isEmpty();
    for (QString& word : words)
        if (word.isEmpty())
            word = R"('""')";
        else if (!word.contains(harmless))
            word = '\'' + word.replace(doubleQuote, R"(\1\1\")").replace(singleQuote, R"(\1\1)") + '\'';
    const QString line = "vitrine " + words.join(' ');
    return differs ? "& { $PSNativeCommandArgumentPassing = 'Legacy'; " + line + " }" : line;
}

} // namespace

bool matters(const Setting& each, const Scene& scene, const View& view)
{
    if (each.group == Setting::Group::Sheet)
        return !scene.sheet.bare || each == setting::bare || each == setting::width;
    if (each == setting::fusion && view.accepts(setting::head) && scene.figure.head != 0)
        return false;
    if (each == setting::sharedScale && view.isOneMap())
        return showsTwo(scene, view);
    if (each == setting::compareSettings)
        return !scene.figure.isGrid() && !scene.compareModel.isEmpty();
    if (each == setting::compareModel || each == setting::comparePhoto)
        return !scene.figure.isGrid();
    return !view.ignores(each);
}

Scene essential(Scene scene, const View& view)
{
    if (view.info().followsOne && scene.figure.classIndices.size() > 1)
        scene.figure.classIndices.resize(1);
    if (view.info().sweeps || view.info().ignoresExperiments)
        scene.run = view.baseRun(scene.run);
    if (scene.figure.isGrid()) {
        scene.figure.rows = scene.rowPhotos();
        scene.run.photo = scene.figure.rows.takeFirst().beside(scene.run.photo);
        scene.run.photo.isInStep = false;
    }
    if (showsTwo(scene, view) || !view.isOneMap())
        scene.sheet.bare = false;
    Scene result;
    result.run.photo.name = scene.run.photo.name;
    for (const Setting& each : settings())
        if (!each.isDefault(scene) && matters(each, scene, view))
            each.copy(scene, result);
    result.figure.view = scene.figure.isGrid() ? QString() : view.name();
    if (!view.spansLayers())
        result.figure.firstLayer = 0;
    if (result.figure.layer == FigureSpec::poolLayer && !view.showsPooling())
        result.figure.layer = FigureSpec::lastLayer;
    return result;
}

QStringList exportArguments(const Scene& scene, const QString& output)
{
    const auto asOperand = [](const QString& path) { return path.startsWith('-') ? "./" + path : path; };
    QStringList words{"export", asOperand(scene.run.photo.name)};
    for (const Setting& each : settings()) {
        if (each.isDefault(scene))
            continue;
        for (const QString& value : each.isRepeatable ? each.get(scene).split('\n') : QStringList{each.get(scene)}) {
            words << "--" + each.flag;
            if (!each.isSwitch())
                words << value;
        }
    }
    return words << "-o" << asOperand(output);
}

QString commandLine(const Scene& scene, const QString& output)
{
    return commandLine(exportArguments(scene, output));
}

QString commandLine(QStringList words, Shell shell)
{
    return shell == Shell::Posix ? posixLine(std::move(words)) : powerShellLine(std::move(words));
}

} // namespace vitrine
