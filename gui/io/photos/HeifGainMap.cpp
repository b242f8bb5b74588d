#include "gui/io/photos/HeifGainMap.h"

#include <QByteArrayList>
#include <QtEndian>

#include <algorithm>

namespace vitrine {
namespace {

// A box is its size, its type and its content, which may be more boxes.
struct HeifBox {
    QByteArrayView type;
    QByteArrayView content;
};

QList<HeifBox> heifBoxes(QByteArrayView bytes, qsizetype start = 0)
{
    QList<HeifBox> boxes;
    while (start + 8 <= bytes.size()) {
        quint64 size = qFromBigEndian<quint32>(bytes.data() + start);
        const qsizetype header = size == 1 && start + 16 <= bytes.size() ? 16 : 8;
        if (header == 16)
            size = qFromBigEndian<quint64>(bytes.data() + start + 8);
        if (size < quint64(header) || size > quint64(bytes.size() - start))
            break;
        boxes += {bytes.sliced(start + 4, 4), bytes.sliced(start + header, qsizetype(size) - header)};
        start += qsizetype(size);
    }
    return boxes;
}

QByteArrayView heifContent(const QList<HeifBox>& boxes, QByteArrayView type)
{
    const auto found = std::ranges::find(boxes, type, &HeifBox::type);
    return found == boxes.end() ? QByteArrayView() : found->content;
}

QByteArray heifBox(QByteArrayView type, const QByteArray& content)
{
    QByteArray size(4, 0);
    qToBigEndian<quint32>(8 + content.size(), size.data());
    return size + type.toByteArray() + content;
}

quint32 heifItemId(const char* at, qsizetype bytes)
{
    return bytes == 2 ? qFromBigEndian<quint16>(at) : qFromBigEndian<quint32>(at);
}

// The list and each entry start with a version and flags. An entry goes on with its id, two bytes and its type.
QList<quint32> gainMapItems(QByteArrayView list)
{
    QList<quint32> items;
    for (const auto& [type, entry] : heifBoxes(list, list.startsWith('\0') ? 6 : 8)) {
        const qsizetype idBytes = entry.startsWith('\2') ? 2 : 4;
        if (entry.size() >= idBytes + 10 && entry.sliced(idBytes + 6).startsWith("tmap"))
            items += heifItemId(entry.data() + 4, idBytes);
    }
    return items;
}

} // namespace

QByteArray withoutGainMapReferences(const QByteArray& file)
{
    const QList<HeifBox> meta = heifBoxes(heifContent(heifBoxes(file), "meta"), 4);
    const QList<quint32> gainMaps = gainMapItems(heifContent(meta, "iinf"));
    const QByteArrayView references = heifContent(meta, "iref");
    if (gainMaps.isEmpty() || references.size() < 4)
        return file;

    // Each reference is an item's id, a count, and the ids of that many items.
    const qsizetype idBytes = references.startsWith('\0') ? 2 : 4;
    QByteArray kept = references.first(4).toByteArray();
    for (const auto& [type, ids] : heifBoxes(references, 4)) {
        QByteArray targets;
        for (qsizetype at = idBytes + 2; at + idBytes <= ids.size(); at += idBytes) {
            if (!gainMaps.contains(heifItemId(ids.data() + at, idBytes)))
                targets.append(ids.sliced(at, idBytes));
        }
        if (targets.isEmpty() || gainMaps.contains(heifItemId(ids.data(), idBytes)))
            continue;
        QByteArray count(2, 0);
        qToBigEndian<quint16>(targets.size() / idBytes, count.data());
        kept += heifBox(type, ids.first(idBytes).toByteArray() + count + targets);
    }
    // Items are found by their offsets in the file, so a box of padding takes the room of what was dropped.
    const qsizetype padding = references.size() - kept.size() - 8;
    if (padding < 0)
        return file;
    const QByteArray mended = heifBox("iref", kept) + heifBox("free", QByteArray(padding, 0));
    return QByteArray(file).replace(references.data() - 8 - file.constData(), mended.size(), mended);
}

} // namespace vitrine
