#include "gui/io/FileNames.h"

#include "gui/io/SafeFile.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

QStringList pathsMatching(const QString& pattern)
{
    static const QRegularExpression wildcard("[*?]");
    const qsizetype at = pattern.indexOf(wildcard);
    if (at < 0)
        return QFileInfo::exists(literalPath(pattern)) ? QStringList{pattern} : QStringList();
    const QString folder = pattern.left(pattern.lastIndexOf('/', at) + 1);
    const QString part = pattern.sliced(folder.size()).section('/', 0, 0);
    const QString rest = pattern.sliced(folder.size() + part.size());
    const QRegularExpression matching(
        QRegularExpression::anchoredPattern(QRegularExpression::escape(part).replace("\\*", ".*").replace("\\?", ".")),
        QRegularExpression::CaseInsensitiveOption);
    QStringList paths;
    for (const QString& name : QDir(folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name))
        if (!name.startsWith('.') && name.contains(matching))
            paths += pathsMatching(folder + name + rest);
    return paths;
}

} // namespace

QString windowsName(QString name)
{
    constexpr char16_t toFullWidth = u'！' - u'!';
    for (QChar& letter : name)
        if (QStringView(u"<>:\"\\|?*").contains(letter))
            letter = char16_t(letter.unicode() + toFullWidth);
        else if (letter < u' ')
            letter = u'_';
    // Windows drops a last dot or space.
    if (name.endsWith('.') || name.endsWith(' '))
        name += '_';
    static const QRegularExpression device(R"(\A(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|\z))",
                                           QRegularExpression::CaseInsensitiveOption);
    return name.contains(device) ? '_' + name : name;
}

QString storablePath(const QString& path)
{
    if (!isWindows)
        return path;
    QStringList parts = path.split('/');
    for (QString& part : parts)
        part = part == "." ? part : windowsName(part);
    return parts.join('/');
}

QString fileIdentity(const QString& path)
{
    const QFileInfo file(literalPath(path));
    const QString folder = file.dir().canonicalPath();
    const QString identity = file.exists()      ? file.canonicalFilePath()
                             : folder.isEmpty() ? QDir::cleanPath(file.absoluteFilePath())
                                                : QDir(folder).filePath(file.fileName());
    const bool ignoresCase = isWindows || QOperatingSystemVersion::currentType() == QOperatingSystemVersion::MacOS;
    return ignoresCase ? identity.toCaseFolded() : identity;
}

QStringList expandWildcards(const QString& pattern)
{
    const QStringList paths = pathsMatching(QDir::fromNativeSeparators(pattern));
    return paths.isEmpty() ? QStringList{pattern} : paths;
}

} // namespace vitrine
