// A grid's column as text: "attention,layer=4,query=6,7,heading=One eye".

#include "gui/scene/Setting.h"
#include "gui/scene/SettingText.h"
#include "gui/scene/Text.h"

#include <QRegularExpression>

namespace vitrine {
namespace {

/// A comma parts two pairs only before FLAG=, so most values hold commas as they are. Two commas stand for one.
QStringList splitAtFlags(const QString& text)
{
    static const QRegularExpression comma(",(?:,| *(?=[a-z-]+=))");
    QStringList parts{QString()};
    qsizetype from = 0;
    for (auto matches = comma.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        parts.back() += text.mid(from, match.capturedStart() - from);
        from = match.capturedEnd();
        if (match.captured() == ",,")
            parts.back() += ',';
        else
            parts << QString();
    }
    parts.back() += text.mid(from);
    return parts;
}

QString pairText(const QString& flag, QString value)
{
    if (value.endsWith(',') || splitAtFlags(value) != QStringList{value})
        value.replace(",", ",,");
    return ',' + flag + '=' + value;
}

QString formatColumn(const GridColumn& column)
{
    QString text = column.view;
    for (const auto& [flag, values] : column.settings)
        for (const QString& value : values.split('\n'))
            text += pairText(flag, value);
    return column.heading.isEmpty() ? text : text + pairText("heading", column.heading);
}

GridColumn parseColumn(const QString& flag, const QString& text)
{
    QStringList parts = splitAtFlags(text);
    GridColumn column{parts.takeFirst().trimmed()};
    if (captures("[a-z0-9-]+", column.view).isEmpty())
        refuseValue(flag, text, "input or a view's name, then any FLAG=VALUE, as in attention,layer=4,heading=Eyes");
    for (const QString& part : parts) {
        const QString name = part.section('=', 0, 0);
        const QString value = part.section('=', 1);
        const auto refuse = [&](const QString& cause, const QString& remedy) {
            throw makeError(Error::Code::Usage, "--" + flag, cause.arg(name), remedy);
        };
        if (name == "heading") {
            column.heading = value;
            continue;
        }
        const auto found = std::ranges::find_if(settings(), [&](const Setting& each) { return each.flag == name; });
        if (found == settings().end())
            refuse("There is no setting “%1”.", "Where a comma is part of a value, write it twice.");
        if (!suitsColumn(*found))
            refuse("One column cannot have its own “%1”.", "Leave it out of the column.");
        QString& values = column.settings[name];
        if (!values.isEmpty() && !found->get().isRepeatable)
            refuse("“%1” takes one value.", "Give it once in a column.");
        values += values.isEmpty() ? value : '\n' + value;
    }
    Scene trial;
    for (const auto& [name, values] : column.settings)
        if (!values.isEmpty())
            settingForFlag(name).set(trial, values);
    return column;
}

} // namespace

bool suitsColumn(const Setting& each)
{
    return each.group != Setting::Group::Sheet && !(each.scope & (Setting::ForEveryView | Setting::OfFolder)) &&
           !contains({setting::join, setting::paste, setting::pasteRegion, setting::frame, setting::columns,
                      setting::rows, setting::otherPhotos, setting::sharedScale},
                     each);
}

TextForm<GridColumn> columnText()
{
    return {"COLUMN", formatColumn, parseColumn};
}

} // namespace vitrine
