#include "gui/engine/teaching/DataSet.h"

#include "gui/engine/teaching/PhotoTable.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Zip.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace vitrine {
namespace {

bool isZipped(const QString& path)
{
    return path.endsWith(".zip", Qt::CaseInsensitive) && QFileInfo(literalPath(path)).isFile();
}

/// A quick guess, which looks at the first few names on each of a few levels.
bool holdsPhotos(const QString& folder, int levels = 3)
{
    if (showsAPhoto(folder))
        return true;
    const QFileInfoList inside = levels > 0 ? visibleSubfolders(folder).mid(0, 20) : QFileInfoList();
    return std::ranges::any_of(inside, [&](const QFileInfo& each) { return holdsPhotos(each.filePath(), levels - 1); });
}

QFileInfoList photoFolders(const QString& folder)
{
    QFileInfoList folders = visibleSubfolders(folder);
    folders.removeIf([](const QFileInfo& each) { return !holdsPhotos(each.filePath()); });
    return folders;
}

/// Goes down through folders that only wrap one other, as unpacking leaves them. A lone class is no such folder.
QString belowWrappers(QString folder)
{
    for (int level = 0; level < 4 && !showsAPhoto(folder); ++level) {
        const QFileInfoList inside = photoFolders(folder);
        if (inside.size() != 1 || (showsAPhoto(inside[0].filePath()) && tablesIn(inside[0].filePath()).isEmpty()) ||
            (!tablesIn(folder).isEmpty() && level > 0))
            break;
        folder = inside[0].filePath();
    }
    return folder;
}

bool isSplitFolder(const QFileInfo& folder)
{
    return splitKindOf(folder.fileName()) != SplitKind::None;
}

/// Folders that hold the same subfolders, and no photos of their own, could be splits under any names.
bool mirrorEachOther(const QFileInfoList& folders)
{
    const auto namesIn = [](const QFileInfo& folder) {
        QStringList names;
        for (const QFileInfo& each : showsAPhoto(folder.filePath()) ? QFileInfoList() : photoFolders(folder.filePath()))
            names << each.fileName();
        return names;
    };
    const QStringList first = folders.size() > 1 ? namesIn(folders[0]) : QStringList();
    return first.size() > 1 &&
           std::ranges::all_of(folders, [&](const QFileInfo& each) { return namesIn(each) == first; });
}

/// As the answer to --split, this makes such folders the classes.
const QString noSplit = QStringLiteral("none");

class DataSetReader {
public:
    DataSetReader(const DataSetOptions& options, const Progress& progress, DataSet& read)
        : m_options(options), m_progress(progress), m_read(read)
    {
    }

    /// Every part that has labels. Only those that are used are listed in full, by classesOf().
    struct Part {
        QString name;
        QString folder;
        std::vector<PhotoClass> classes;
    };

    std::vector<Part> partsOf(const QString& path)
    {
        const QString root = belowWrappers(path);
        for (const QString& folder : QStringList{path, root}.mid(path == root ? 1 : 0))
            if (std::vector<Part> parts = partsInTables(folder); !parts.empty())
                return parts;
        // One class may be called "train", as among vehicles, but two such names are splits.
        const QFileInfoList folders = photoFolders(root);
        const bool areNamedSplits = std::ranges::count_if(folders, isSplitFolder) >= 2;
        if (m_options.split == noSplit || (!areNamedSplits && !mirrorEachOther(folders)))
            return {{{}, root}};
        std::vector<Part> parts;
        for (const QFileInfo& split : folders) {
            const QString inside = belowWrappers(split.filePath());
            const bool hasLabels =
                !tablesIn(inside).isEmpty() || photoFolders(inside).size() > 1 ||
                (photoFolders(inside).size() == 1 && splitKindOf(split.fileName()) == SplitKind::Training);
            if ((isSplitFolder(split) || !areNamedSplits) && hasLabels)
                parts.push_back({split.fileName(), inside});
        }
        if (parts.empty())
            throw makeError(Error::Code::Read, root, "Its folders are splits, and nothing in them labels the photos.",
                            "Give each class a subfolder, or add a .csv table of file names and labels.");
        return parts;
    }

    Split classesOf(const Part& part)
    {
        if (part.folder.isEmpty())
            return {part.name, part.classes};
        if (!part.name.isEmpty()) {
            if (const std::vector<Part> listed = partsInTables(part.folder); !listed.empty())
                return {part.name, listed.front().classes};
        }
        const ClassFolder folder = readClassFolder(part.folder, m_progress);
        m_read.skipped += folder.skipped;
        return {part.name, folder.classes};
    }

private:
    std::vector<Part> partsInTables(const QString& folder)
    {
        const std::optional<PhotoTables> tables = readPhotoTables(folder, m_options.labelColumn, m_progress);
        std::vector<Part> parts;
        if (!tables)
            return parts;
        for (const Split& split : tables->splits)
            parts.push_back({split.name, {}, split.classes});
        m_read.tables += tables->paths;
        m_read.skipped += tables->unlabelled;
        m_read.missing += tables->missing;
        return parts;
    }

    const DataSetOptions& m_options;
    const Progress& m_progress;
    DataSet& m_read;
};

using DataParts = std::vector<DataSetReader::Part>;

DataParts::const_iterator partOfKind(const DataParts& parts, SplitKind kind)
{
    return std::ranges::find(parts, kind, [](const auto& part) { return splitKindOf(part.name); });
}

DataParts::const_iterator choosePart(const DataParts& parts, DataPurpose purpose, const QString& asked,
                                     const QString& path)
{
    std::vector<std::string> names;
    QStringList shown;
    for (const auto& part : parts) {
        names.push_back(part.name.toStdString());
        shown << part.name;
    }
    if (!asked.isEmpty() && asked != noSplit) {
        auto named = std::ranges::find(parts, asked, &DataSetReader::Part::name);
        if (named == parts.end() && splitKindOf(asked) != SplitKind::None)
            named = partOfKind(parts, splitKindOf(asked));
        if (named == parts.end())
            throw makeError(Error::Code::Usage, path, QString("It has no labelled split “%1”.").arg(asked),
                            shown.join("").isEmpty() ? "Leave out --split." : "Choose among " + shown.join(", ") + '.');
        return named;
    }
    if (parts.size() == 1)
        return parts.begin();
    for (const SplitKind kind : purpose == DataPurpose::Learning ? QList{SplitKind::Training}
                                                                 : QList{SplitKind::Test, SplitKind::Validation}) {
        const auto isOfKind = [&](const auto& part) { return splitKindOf(part.name) == kind; };
        const auto count = std::ranges::count_if(parts, isOfKind);
        if (count == 1)
            return partOfKind(parts, kind);
        if (count > 1)
            break;
    }
    std::string question = "The data set has several parts, and their names do not say which to use.";
    if (std::ranges::all_of(shown, [](const QString& name) { return splitKindOf(name) == SplitKind::None; }) &&
        !parts.front().folder.isEmpty()) {
        question += " If these folders are the classes, answer none.";
        names.push_back(noSplit.toStdString());
    }
    throw Error(path.toStdString(), {{"split", question, names.front(), names}});
}

} // namespace

SplitKind splitKindOf(const QString& name)
{
    static const QRegularExpression split(
        R"(^(?:[a-z0-9]+[ _-])?(?:(train|training)|(val|valid|validation|validate|dev)|(test|testing|eval|evaluation)))"
        R"((?:[ _-]?(?:set|data|dataset|images?|imgs?|labels?|split|\d+k?))?$)",
        QRegularExpression::CaseInsensitiveOption);
    return SplitKind(std::max(0, split.match(name).lastCapturedIndex()));
}

QString DataSet::note() const
{
    QStringList sentences;
    if (!chosen.name.isEmpty())
        sentences << QString("Using the split “%1”.").arg(chosen.name);
    QStringList names;
    for (const QString& table : tables)
        names << QFileInfo(table).fileName();
    names.removeDuplicates();
    if (!names.isEmpty())
        sentences << QString("The labels are from %1.").arg(names.join(", "));
    if (missing > 0)
        sentences << QString(missing == 1 ? "%1 row names a photo that is not there."
                                          : "%1 rows name photos that are not there.")
                         .arg(missing);
    return (sentences << skippedText(skipped)).join(' ').trimmed();
}

DataSet readDataSet(const QString& path, DataPurpose purpose, const DataSetOptions& options, const Progress& progress)
{
    DataSet read;
    if (isZipped(path)) {
        read.unpacked = std::make_shared<const QTemporaryDir>();
        unpackZip(path, read.unpacked->path(), progress);
    }
    DataSetReader reader(options, progress, read);
    const DataParts parts = reader.partsOf(read.unpacked           ? read.unpacked->path()
                                           : isPlacePictures(path) ? placePicturesFolder(path, progress)
                                                                   : literalPath(path));
    const auto chosen = choosePart(parts, purpose, options.split, path);
    read.chosen = reader.classesOf(*chosen);
    if (const auto validation = partOfKind(parts, SplitKind::Validation);
        purpose == DataPurpose::Learning && validation != parts.end() && validation != chosen)
        read.validation = reader.classesOf(*validation);
    for (auto part = parts.begin(); purpose == DataPurpose::Inspecting && part != parts.end(); ++part)
        if (part != chosen)
            read.others.push_back(reader.classesOf(*part));
    return read;
}

bool looksLikeDataSet(const QString& path)
{
    if (isPlacePictures(path))
        return true;
    try {
        if (isZipped(path) || !QFileInfo(path).isDir())
            return isZipped(path);
        const QString root = belowWrappers(path);
        if (!tablesIn(root).isEmpty() && holdsPhotos(root))
            return true;
        const QFileInfoList first = visibleSubfolders(root).mid(0, 100);
        return !showsAPhoto(root) &&
               std::ranges::count_if(first, [](const QFileInfo& each) { return holdsPhotos(each.filePath()); }) > 1;
    } catch (const Error&) { // Reading it says what is wrong.
        return true;
    }
}

} // namespace vitrine
