#include "gui/engine/teaching/ClassFolder.h"

#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"

#include <QDirIterator>

namespace vitrine {
namespace {

constexpr QDir::Filters everyFile = QDir::Files | QDir::Hidden | QDir::System;

/// A zip file made on a Mac unpacks with a folder of hidden files.
bool isClassFolder(const QFileInfo& entry)
{
    return entry.isDir() && !isHiddenFile(entry) && entry.fileName() != "__MACOSX";
}

bool isVisiblePhoto(const QFileInfo& file)
{
    return !isHiddenFile(file) && looksLikePhoto(file);
}

} // namespace

qsizetype photoTotal(const std::vector<PhotoClass>& classes)
{
    qsizetype total = 0;
    for (const PhotoClass& each : classes)
        total += each.photos.size();
    return total;
}

FoundPhotos findPhotos(const QStringList& paths)
{
    FoundPhotos found;
    for (const QString& path : paths) {
        if (const QFileInfo file(path); !file.isDir()) {
            if (isVisiblePhoto(file) || (file.suffix().isEmpty() && !isHiddenFile(file)))
                found.photos << path;
            else
                ++found.skipped;
            continue;
        }
        QStringList photos = expandFolders({path});
        photos.removeOne(path);
        qsizetype files = 0;
        for (QDirIterator all(path, everyFile, QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
             all.hasNext(); all.next())
            ++files;
        found.skipped += std::max<qsizetype>(0, files - photos.size());
        found.photos += photos;
    }
    return found;
}

QFileInfoList visibleSubfolders(const QString& path)
{
    // Qt leaves out names that are not UTF-8, and a class would vanish with its folder.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(toPath(literalPath(path)), ignored)) {
        const QFileInfo named(QDir(literalPath(path)), QFileInfo(entry.path().filename()).filePath());
        if (named.fileName().contains(QChar::ReplacementCharacter) && !named.exists() && entry.is_directory(ignored))
            throw makeError(Error::Code::Read, named.filePath(),
                            "The folder's name is not in UTF-8, as can happen in old zip archives.",
                            "Rename it, or give the zip itself.");
    }
    QFileInfoList folders = QDir(literalPath(path)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
    folders.removeIf([](const QFileInfo& entry) { return !isClassFolder(entry); });
    return folders;
}

ClassFolder readClassFolder(const QString& path, const Progress& progress)
{
    const QString remedy = "Choose a folder that has one subfolder of photos for each class.";
    const QFileInfo info(literalPath(path));
    if (!info.isDir() || !info.isReadable())
        throw makeError(Error::Code::Read, path,
                        !info.exists() ? "There is no such folder."
                        : info.isDir() ? "This folder may not be read."
                                       : "This is not a folder.",
                        remedy);
    ClassFolder folder;
    const QFileInfoList subfolders = visibleSubfolders(path);
    folder.skipped =
        QDir(info.filePath()).entryList(everyFile | QDir::Dirs | QDir::NoDotAndDotDot).size() - subfolders.size();
    for (const QFileInfo& entry : subfolders) {
        progress.throwIfCancelled();
        const FoundPhotos found = findPhotos({entry.filePath()});
        // macOS spells accents in file names as separate characters.
        folder.classes.push_back({entry.fileName().normalized(QString::NormalizationForm_C), found.photos});
        folder.skipped += found.skipped;
    }
    if (folder.classes.empty())
        throw makeError(Error::Code::Read, path, "This folder has no subfolders, so it has no classes.", remedy);
    return folder;
}

bool showsAPhoto(const QString& folder)
{
    QDirIterator files(folder, QDir::Files);
    for (int seen = 0; seen < 100 && files.hasNext(); ++seen)
        if (isVisiblePhoto(QFileInfo(files.next())))
            return true;
    return false;
}

void requirePhotos(const std::vector<PhotoClass>& classes)
{
    for (const auto& [name, photos] : classes)
        if (photos.isEmpty())
            throw makeError(Error::Code::Read, {}, QString("The class “%1” has no photos.").arg(name),
                            "Add some, or remove the class.");
}

QString skippedText(qsizetype skipped)
{
    return skipped == 0   ? QString()
           : skipped == 1 ? QString("Skipped 1 file that is hidden, not a photo or in no class.")
                          : QString("Skipped %1 files that are hidden, not photos or in no class.").arg(skipped);
}

bool hasClassNames(const std::vector<PhotoClass>& classes, const QStringList& names)
{
    return std::ranges::is_permutation(classes, names, {}, &PhotoClass::name);
}

} // namespace vitrine
