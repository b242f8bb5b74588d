#pragma once

#include <QByteArray>
#include <QtEndian>

#include <zlib.h>

namespace vitrine {

inline QByteArray pngWord(quint32 value)
{
    QByteArray bytes(4, 0);
    qToBigEndian(value, bytes.data());
    return bytes;
}

/// With its length before it, and its checksum after it.
inline QByteArray pngChunk(const QByteArray& typeAndData)
{
    return pngWord(typeAndData.size() - 4) + typeAndData +
           pngWord(crc32_z(0, reinterpret_cast<const uchar*>(typeAndData.constData()), typeAndData.size()));
}

/// The chunk by which a PNG that was made from a DICOM file goes on declaring text that identifies the patient.
inline QByteArray burnedInTextChunk()
{
    return pngChunk(QByteArray("tEXtWarning\0Burned-in annotation", 32));
}

} // namespace vitrine
