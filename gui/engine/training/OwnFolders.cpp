#include "gui/engine/training/OwnFolders.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// A folder's path ends in a slash.
bool isOwnEntry(const QString& path, OwnFolder kind)
{
    const auto whole = [](const QString& pattern) {
        return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
    };
    static const QString file =
        R"((config\.json|preprocessor_config\.json|model\.safetensors|training\.json|\.DS_Store)%1)";
    static const QString model = R"(snapshots/(\.DS_Store)?|(snapshots/step-\d+/)?()" + file + ")?";
    static const QString temporary = R"((\.[A-Za-z0-9]{6})?)"; // A run that is killed leaves such files.
    static const QRegularExpression inModel = whole(model.arg(""));
    static const QRegularExpression inWork = whole(QString(workFolderMark) + R"(|\.DS_Store|lock(\.rmlock)?|state)" +
                                                   temporary + "|(model|replaced)/(" + model.arg(temporary) + ')');
    return path.contains(kind == OwnFolder::Model ? inModel : inWork);
}

/// Calls `visit` with each entry's path from `root`, a folder's after those in it. It enters only Vitrine's folders.
void visitEntries(const QString& root, const QString& within, OwnFolder kind,
                  const std::function<void(const QString&, bool isOwn)>& visit)
{
    const QDir folder(root + '/' + within);
    for (const QFileInfo& entry :
         folder.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden | QDir::System)) {
        const QString path = within + entry.fileName();
        const bool isOwn = !entry.isSymLink() && isOwnEntry(entry.isDir() ? path + '/' : path, kind);
        if (isOwn && entry.isDir())
            visitEntries(root, path + '/', kind, visit);
        visit(path, isOwn);
    }
}

} // namespace

QStringList foreignEntries(const QString& folder, OwnFolder kind)
{
    QStringList paths;
    visitEntries(folder, {}, kind, [&](const QString& path, bool isOwn) {
        if (!isOwn)
            paths << path;
    });
    return paths;
}

void removeOwnEntries(const QString& folder, OwnFolder kind)
{
    visitEntries(folder, {}, kind, [&](const QString& path, bool isOwn) {
        if (isOwn && !QDir(folder).rmdir(path))
            QFile::remove(folder + '/' + path);
    });
    QDir().rmdir(folder);
}

} // namespace vitrine
