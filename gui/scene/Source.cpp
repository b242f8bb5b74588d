#include "gui/scene/Source.h"

#include <QRegularExpression>

namespace vitrine {

Source::Kind Source::kind() const
{
    if (isEmpty())
        return Kind::None;
    if (name == camera().name)
        return Kind::Camera;
    return name.contains('.') && videoSuffixes().contains(name.section('.', -1), Qt::CaseInsensitive) ? Kind::Video
                                                                                                      : Kind::Picture;
}

Source Source::beside(const Source& lead) const
{
    if (frame > 0 || lead.frame == 0 || isEmpty())
        return *this;
    return {name, lead.frame, name != lead.name || lead.isInStep};
}

QStringList videoSuffixes()
{
    return {"avi", "m4v", "mkv", "mov", "mp4", "webm"};
}

QStringList namesOf(const Sources& sources)
{
    QStringList names;
    for (const Source& source : sources)
        names << source.name;
    return names;
}

Sources sourcesOf(const QStringList& names)
{
    Sources sources;
    for (const QString& name : names)
        sources << Source{name};
    return sources;
}

bool contains(const Sources& sources, const QString& name)
{
    return namesOf(sources).contains(name);
}

void remove(Sources& sources, const QString& name)
{
    sources.removeIf([&](const Source& source) { return source.name == name; });
}

QString toText(const Source& source)
{
    return source.frame > 0 ? source.name + "#frame=" + QString::number(source.frame) : source.name;
}

Source sourceFromText(const QString& text)
{
    static const QRegularExpression framed(R"(\A(.+)#frame=([1-9]\d{0,7})\z)");
    const QRegularExpressionMatch match = framed.match(text);
    return match.hasMatch() ? Source{match.captured(1), match.captured(2).toInt()} : Source{text};
}

} // namespace vitrine
