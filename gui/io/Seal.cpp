#include "gui/io/Seal.h"

#include "gui/io/SafeFile.h"
#include "gui/io/photos/PngChunks.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace vitrine {
namespace {

constexpr QByteArrayView sealWords = "Made by Vitrine, ";
constexpr qsizetype sealDigits = 16;
constexpr qsizetype sealSize = sealWords.size() + sealDigits;
constexpr qint64 sealTailBytes = 128;

QByteArray sealAfter(QByteArrayView before)
{
    return sealWords.toByteArray() + QCryptographicHash::hash(before, sealHash).toHex().left(sealDigits);
}

/// Puts the seal between `opening` and `closing`, ahead of the last `kept` bytes.
QByteArray withSeal(QByteArray bytes, qsizetype kept, const QByteArray& opening, const QByteArray& closing = {})
{
    const QByteArray ending = bytes.right(kept);
    bytes.chop(kept);
    bytes += opening;
    bytes += sealAfter(bytes) + closing + ending;
    return bytes;
}

} // namespace

QByteArray sealed(QByteArray bytes)
{
    if (bytes.startsWith("\x89PNG")) {
        const QByteArray head("tEXtSoftware\0", 13);
        bytes = withSeal(std::move(bytes), pngChunk("IEND").size(), pngWord(head.size() - 4 + sealSize) + head);
        const qsizetype end = bytes.size() - pngChunk("IEND").size();
        bytes.insert(end, pngChunk(bytes.mid(end - sealSize - head.size(), head.size() + sealSize)).right(4));
        return bytes;
    }
    if (bytes.startsWith("\xff\xd8"))
        return withSeal(std::move(bytes), 2, QByteArray("\xff\xfe\0", 3) + char(sealSize + 2));
    if (bytes.startsWith("GIF8"))
        return withSeal(std::move(bytes), 1, QByteArray("!\xfe") + char(sealSize), QByteArray(1, '\0'));
    if (bytes.mid(4, 4) == "ftyp")
        return withSeal(std::move(bytes), 0, QByteArray(3, '\0') + char(sealSize + 8) + "free");
    if (QCryptographicHash nothing(sealHash); bytes.startsWith("%PDF"))
        return sealedPdfEnd(nothing, bytes);
    if (bytes.startsWith("PK")) // Its last two bytes are the length of its comment.
        return withSeal(bytes.chopped(2), 0, char(sealSize) + QByteArray(1, '\0'));
    return withSeal(std::move(bytes), 0, "<!-- ", " -->\n");
}

QByteArray sealedPdfEnd(QCryptographicHash& before, const QByteArray& end)
{
    const qsizetype place = end.lastIndexOf("startxref");
    const QByteArray opening = end.left(place) + "% ";
    before.addData(opening);
    return opening + sealWords.toByteArray() + before.result().toHex().left(sealDigits) + '\n' + end.mid(place);
}

bool isSealed(const QString& path)
{
    QFile file(literalPath(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
        return false;
    const qint64 tailStart = std::max<qint64>(0, file.size() - sealTailBytes);
    file.seek(tailStart);
    const QByteArray tail = file.readAll();
    const qsizetype at = tail.lastIndexOf(sealWords);
    return at >= 0 && file.seek(0) && tail.mid(at, sealSize) == sealAfter(file.read(tailStart + at));
}

} // namespace vitrine
