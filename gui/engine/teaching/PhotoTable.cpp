#include "gui/engine/teaching/PhotoTable.h"

#include "gui/io/Table.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QRegularExpression>

#include <map>

namespace vitrine {
namespace {

constexpr qint64 maxPhotoTableBytes = 64'000'000;
constexpr auto foldersAsLabels = "folders";

/// Finds a photo by the end of its path, with or without its suffix.
class PhotoIndex {
public:
    explicit PhotoIndex(const QString& folder) : m_folder(folder), m_photos(findPhotos({folder}).photos)
    {
        for (const QString& photo : m_photos) {
            const QFileInfo file(photo);
            m_byName.insert(plain(file.fileName()), photo);
            if (!file.suffix().isEmpty())
                m_byName.insert(plain(file.completeBaseName()), photo);
        }
    }

    qsizetype size() const { return m_photos.size(); }

    /// Several where nothing tells them apart. `kind` is that of the table.
    QStringList find(QString cell, SplitKind kind) const
    {
        const QStringList parts = plain(cell.replace('\\', '/')).split('/');
        QStringList found = m_byName.values(parts.back());
        const auto prefer = [&](const auto& suits) {
            if (found.size() > 1 && std::ranges::any_of(found, suits))
                found.removeIf([&](const QString& photo) { return !suits(photo); });
        };
        for (qsizetype up = 2; up <= parts.size(); ++up)
            prefer(
                [&](const QString& photo) { return plain(photo.section('/', -up, -up)) == parts[parts.size() - up]; });
        prefer([&](const QString& photo) { return kindOf(photo) == kind; });
        return found;
    }

    /// The subfolder that it lies in, or nothing.
    QString folderOf(const QString& photo) const
    {
        return m_folder.relativeFilePath(photo).section('/', 0, -2).section('/', 0, 0);
    }
    SplitKind kindOf(const QString& photo) const { return splitKindOf(folderOf(photo)); }

private:
    static QString plain(const QString& name)
    {
        return name.normalized(QString::NormalizationForm_C).simplified().toCaseFolded();
    }

    QDir m_folder;
    QStringList m_photos;
    QMultiHash<QString, QString> m_byName;
};

struct LabelledPhoto {
    QString path;
    QString label;
    QString split;
};

class PhotoTable {
public:
    PhotoTable(const QFileInfo& file, const PhotoIndex& index)
        : m_file(file), m_index(index), m_kind(splitKindOf(file.completeBaseName()))
    {
        const QString text = readTextFile(file.filePath(), maxPhotoTableBytes);
        m_rows = parseCsv(text, separatorOf(text));
        findPhotoColumn();
        // The header is the first full row above the first photo. A table may have none.
        const auto namesPhoto = [&](const QStringList& row) { return !photosIn(row).isEmpty(); };
        const auto first = std::ranges::find_if(m_rows, namesPhoto);
        const auto isHeader = [&](const QStringList& row) {
            return filledCells(row) > 1 && row.size() >= first->size() && !row.first().startsWith('#');
        };
        if (first == m_rows.end())
            return;
        const auto header = std::find_if(m_rows.begin(), first, isHeader);
        if (header != first) {
            m_headings = *header;
            m_rows.erase(m_rows.begin(), header + 1);
        }
        m_rows.removeAll(m_headings);
    }

    /// It names photos, and has something to say about them.
    bool isAboutPhotos() const { return m_photoColumn >= 0 && !candidates().isEmpty(); }

    /// The columns that could hold the labels: one that its heading calls so, or else all that hold a few values.
    QList<int> candidates() const
    {
        static const QRegularExpression named("^(class|label|category)(name)?s?$");
        static const QRegularExpression likely(
            "^(target|y|breed|species|diagnosis|dx|(class|label|category)(id|idx|index))$");
        QList<int> all;
        for (int column = 0; column < width(); ++column)
            if (column != m_photoColumn && column != splitColumn() &&
                !(column == 0 && !m_headings.isEmpty() && m_headings[0].isEmpty()))
                all << column;
        for (const QRegularExpression* form : {&named, &likely}) {
            QList<int> called = all;
            called.removeIf([&](int column) { return !plainHeading(m_headings.value(column)).contains(*form); });
            if (!called.isEmpty())
                return called;
        }
        return all;
    }

    QString headingOf(int column) const { return m_headings.value(column, QString::number(column + 1)); }

    /// Roboflow gives each class a column of ones and zeros.
    bool isOneHot() const
    {
        const QList<int> columns = candidates();
        const auto isBit = [](const QString& cell) { return wholeNumberIn(cell).value_or(2) < 2; };
        return columns.size() > 1 && !m_headings.isEmpty() && std::ranges::all_of(m_rows, [&](const QStringList& row) {
                   return photosIn(row).isEmpty() ||
                          std::ranges::all_of(columns, [&](int column) { return isBit(row.value(column)); });
               });
    }

    int columnNamed(const QString& heading) const
    {
        for (int column = 0; column < width(); ++column)
            if (plainHeading(headingOf(column)) == plainHeading(heading))
                return column;
        return -1;
    }

    /// `column` is -1 for a column a class. Rows without a label are left out.
    QList<LabelledPhoto> read(int column, qsizetype& missing) const
    {
        const QList<int> classColumns = candidates();
        const int splits = splitColumn();
        QList<LabelledPhoto> photos;
        for (const QStringList& row : m_rows) {
            const QStringList found = photosIn(row);
            missing += found.isEmpty() && filledCells(row) > 1;
            if (found.size() > 1)
                throw error(QString("Several photos are called “%1”.").arg(row[m_photoColumn]),
                            "Give each row its photo's folder too.");
            if (!found.isEmpty() && row.size() > m_headings.size() && !m_headings.isEmpty())
                throw error(QString("The row of “%1” has more cells than the header.").arg(row[m_photoColumn]),
                            "Put labels that hold a comma in quotes.");
            QStringList labels;
            for (const int each : column < 0 ? classColumns : QList<int>())
                if (wholeNumberIn(row.value(each)) == 1)
                    labels << headingOf(each);
            if (const QString cell = row.value(column); !cell.isEmpty()) // pandas may write the label 3 as 3.0.
                labels << (wholeNumberIn(cell) ? cell.section('.', 0, 0).section(',', 0, 0) : cell);
            for (const QString& label : found.isEmpty() ? QStringList() : labels)
                photos.append({found[0], label.normalized(QString::NormalizationForm_C),
                               splits >= 0                 ? row.value(splits).toLower()
                               : m_kind == SplitKind::None ? QString()
                                                           : m_file.completeBaseName()});
        }
        return photos;
    }

    Error error(const QString& cause, const QString& remedy) const
    {
        return makeError(Error::Code::Read, m_file.filePath(), cause, remedy);
    }
    const QFileInfo& file() const { return m_file; }

private:
    int width() const
    {
        const auto first =
            std::ranges::find_if(m_rows, [&](const QStringList& row) { return !photosIn(row).isEmpty(); });
        return int(std::min<qsizetype>(2000, !m_headings.isEmpty()   ? m_headings.size()
                                             : first == m_rows.end() ? 0
                                                                     : first->size()));
    }

    QStringList photosIn(const QStringList& row) const
    {
        return row.value(m_photoColumn).isEmpty() ? QStringList() : m_index.find(row[m_photoColumn], m_kind);
    }

    /// The column that names the most photos, each counted once, since labels may be numbers as file names are.
    void findPhotoColumn()
    {
        qsizetype most = 0;
        for (int column = 0; column < 20; ++column) {
            QSet<QString> named;
            for (const QStringList& row : m_rows)
                if (const QString cell = row.value(column); !cell.isEmpty() && !m_index.find(cell, m_kind).isEmpty())
                    named << cell;
            // pandas writes its own count of the rows first, under an empty heading.
            const bool isCount = column == 0 && !m_rows.isEmpty() && m_rows[0].first().isEmpty();
            if (named.size() > most && !isCount) {
                most = named.size();
                m_photoColumn = column;
            }
        }
    }

    int splitColumn() const
    {
        static const QStringList names{"split", "set", "subset", "dataset", "partition", "usage"};
        for (int column = 0; column < m_headings.size(); ++column)
            if (names.contains(plainHeading(m_headings[column])) &&
                splitKindOf(m_rows.value(0).value(column)) != SplitKind::None)
                return column;
        return -1;
    }

    QFileInfo m_file;
    const PhotoIndex& m_index;
    SplitKind m_kind;
    TableRows m_rows;
    QStringList m_headings;
    int m_photoColumn = -1;
};

Error labelColumnQuestion(const PhotoTable& table, bool hasClassFolders)
{
    Question question{"label-column", "The table has several columns that could hold the labels."};
    for (const int column : table.candidates())
        question.choices.push_back(table.headingOf(column).toStdString());
    if (hasClassFolders) {
        question.text = "Both the table and the subfolders could give the photos their labels, and they differ.";
        question.choices.emplace_back(foldersAsLabels);
    }
    question.likeliest = question.choices.front();
    return {table.file().filePath().toStdString(), {question}};
}

/// Nothing if the table only repeats the subfolders' names, or is about photos that other means label.
QList<LabelledPhoto> labelsIn(const PhotoTable& table, const PhotoIndex& index, const QString& asked,
                              qsizetype& missing)
{
    if (!asked.isEmpty())
        return table.columnNamed(asked) < 0 ? QList<LabelledPhoto>() : table.read(table.columnNamed(asked), missing);
    const QList<int> columns = table.isOneHot() ? QList{-1} : table.candidates();
    QSet<QString> folders;
    qsizetype lost = 0;
    QList<LabelledPhoto> photos;
    for (const int column : columns.mid(0, 20)) {
        lost = 0;
        photos = table.read(column, lost);
        const auto repeatsFolder = [&](const LabelledPhoto& photo) {
            return plainHeading(QFileInfo(photo.path).dir().dirName()) == plainHeading(photo.label) &&
                   photo.split.isEmpty();
        };
        if (!photos.isEmpty() && std::ranges::all_of(photos, repeatsFolder))
            return {};
        for (const LabelledPhoto& photo : photos)
            if (photo.split.isEmpty() && index.kindOf(photo.path) == SplitKind::None)
                folders << index.folderOf(photo.path);
    }
    if (!photos.isEmpty() && (columns.size() > 1 || folders.size() > 1))
        throw labelColumnQuestion(table, folders.size() > 1);
    missing += lost;
    return photos;
}

} // namespace

QFileInfoList tablesIn(const QString& folder)
{
    QFileInfoList tables = QDir(folder).entryInfoList({"*.csv", "*.tsv"}, QDir::Files, QDir::Name);
    tables.removeIf([](const QFileInfo& file) { return file.fileName().contains("submission", Qt::CaseInsensitive); });
    return tables;
}

std::optional<PhotoTables> readPhotoTables(const QString& folder, const QString& labelColumn, const Progress& progress)
{
    const QFileInfoList files = labelColumn == foldersAsLabels ? QFileInfoList() : tablesIn(folder);
    if (files.isEmpty())
        return std::nullopt;
    const PhotoIndex index(folder);
    PhotoTables read;
    std::map<QString, std::map<QString, QStringList>> splits;
    QHash<QString, QString> labels;
    for (const QFileInfo& file : files) {
        progress.throwIfCancelled();
        const PhotoTable table(file, index);
        const QList<LabelledPhoto> photos =
            table.isAboutPhotos() ? labelsIn(table, index, labelColumn, read.missing) : QList<LabelledPhoto>();
        for (const LabelledPhoto& photo : photos) {
            if (labels.value(photo.path, photo.label) != photo.label)
                throw table.error(QString("“%1” has two labels, “%2” and “%3”.")
                                      .arg(QFileInfo(photo.path).fileName(), labels[photo.path], photo.label),
                                  "Give each photo one class.");
            if (!labels.contains(photo.path))
                splits[photo.split.isEmpty() && index.kindOf(photo.path) != SplitKind::None ? index.folderOf(photo.path)
                                                                                            : photo.split][photo.label]
                    << photo.path;
            labels[photo.path] = photo.label;
        }
        if (!photos.isEmpty())
            read.paths << file.filePath();
    }
    if (labels.isEmpty() && !labelColumn.isEmpty())
        throw makeError(Error::Code::Usage, folder,
                        QString("No table of its photos has the column “%1”.").arg(labelColumn), "Check the heading.");
    if (labels.isEmpty())
        return std::nullopt;

    for (auto& [name, classes] : splits) {
        Split& split = read.splits.emplace_back(Split{name});
        for (auto& [label, photos] : classes) {
            photos.sort();
            split.classes.push_back({label, photos});
        }
    }
    read.unlabelled = index.size() - labels.size();
    return read;
}

} // namespace vitrine
