#include "gui/figures/CommandText.h"

#include "gui/figures/View.h"

#include <QRegularExpression>

namespace vitrine {

bool matters(const Field& field, const Scene& scene, const View& view)
{
    const QString& name = field.name;
    if (field.group == Field::Group::Sheet)
        return !scene.sheet.bare || name == "bare" || name == "width";
    if (field.group != Field::Group::Figure || name == "view" || name.startsWith("compare-"))
        return true;
    if (name == "fusion" && view.accepts("head") && scene.figure.head != 0)
        return false;
    return view.accepts(name);
}

Scene essential(Scene scene, const View& view)
{
    if (view.info().page == Page::Experiment && scene.figure.classIndices.size() > 1)
        scene.figure.classIndices.resize(1);
    if (view.info().sweeps)
        scene.run = view.baseRun(scene.run);
    const bool showsTwo = scene.compares() || (view.accepts("class") && scene.figure.classCount() > 1);
    if (showsTwo || !view.isOneMap())
        scene.sheet.bare = false;
    Scene result;
    result.run.photo = scene.run.photo;
    for (const Field& field : fields())
        if (!field.isDefault(scene) && matters(field, scene, view))
            field.set(result, field.get(scene));
    result.figure.view = view.info().name;
    if (!view.info().spansLayers)
        result.figure.firstLayer = 0;
    return result;
}

QStringList exportArguments(const Scene& scene, const QString& output)
{
    const auto asOperand = [](const QString& path) { return path.startsWith('-') ? "./" + path : path; };
    QStringList words{"export", asOperand(scene.run.photo)};
    for (const Field& field : fields()) {
        if (field.isDefault(scene))
            continue;
        for (const QString& value : field.isRepeatable ? field.get(scene).split('\n') : QStringList{field.get(scene)}) {
            words << "--" + field.name;
            if (!field.isSwitch())
                words << value;
        }
    }
    return words << "-o" << asOperand(output);
}

QString commandLine(const Scene& scene, const QString& output)
{
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_@%+:,./-]+\z)");
    QStringList words = exportArguments(scene, output);
    for (QString& word : words)
        if (!word.contains(harmless))
            word = '\'' + word.replace("'", R"('\'')") + '\'';
    return "vitrine " + words.join(' ');
}

} // namespace vitrine
