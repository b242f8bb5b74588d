#include "gui/io/photos/OmeMetadata.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace vitrine {

int OmeImage::pageOf(int channel, int plane) const
{
    const QList<int> place{channel, plane % slices, plane / slices};
    for (const QList<int>& entry : listed)
        if (entry.first(3) == place)
            return entry[3];
    qint64 page = 0;
    for (qsizetype axis = order.size() - 1; axis >= 2; --axis) {
        const qsizetype which = std::max<qsizetype>(0, QStringView(u"CZT").indexOf(order[axis]));
        page = std::min<qint64>(INT_MAX, page * QList{channels, slices, times}[which] + place[which]);
    }
    return int(page);
}

std::optional<OmeImage> readOmeImage(const QByteArray& description)
{
    std::optional<OmeImage> image;
    QXmlStreamReader xml(QByteArray(description.constData()));
    if (!xml.readNextStartElement() || xml.name() != u"OME")
        return image;
    while (!xml.atEnd() && !(xml.isEndElement() && xml.name() == u"Pixels")) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        const auto number = [&](const char* name) { return xml.attributes().value(QLatin1String(name)).toInt(); };
        const auto size = [&](const char* name) { return std::clamp(number(name), 1, 40'000); };
        if (xml.name() == u"Pixels")
            image = {size("SizeC"), size("SizeZ"), size("SizeT"),
                     xml.attributes().value(QLatin1String("DimensionOrder")).toString().left(5),
                     number("SignificantBits")};
        else if (image && xml.name() == u"Channel" && xml.attributes().hasAttribute(QLatin1String("Color")))
            image->colours.append(QRgb(number("Color")) >> 8); // A colour is written as signed RGBA.
        else if (image && xml.name() == u"TiffData" && xml.attributes().hasAttribute(QLatin1String("IFD")))
            image->listed << QList{number("FirstC"), number("FirstZ"), number("FirstT"), number("IFD")};
    }
    return image;
}

} // namespace vitrine
