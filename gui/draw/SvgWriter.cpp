#include "gui/draw/SvgWriter.h"

#include "gui/draw/Painter.h"
#include "gui/scene/Text.h"

#include <QBuffer>
#include <QImageWriter>
#include <QXmlStreamWriter>

#include <map>

namespace vitrine {
namespace {

QString svgNumber(double value)
{
    return QString::number(value, 'g', 7);
}

QString pathData(const QPainterPath& path)
{
    QString data;
    QPointF start;
    for (int i = 0; i < path.elementCount(); ++i) {
        const QPainterPath::Element element = path.elementAt(i);
        data += QChar("MLC "[element.type]) + svgNumber(element.x) + ' ' + svgNumber(element.y);
        if (element.isMoveTo())
            start = element;
        else if (QPointF(element) == start && (i + 1 == path.elementCount() || path.elementAt(i + 1).isMoveTo()))
            data += 'Z';
    }
    return data;
}

class SvgItems {
public:
    SvgItems(QXmlStreamWriter& xml, ImageLink link) : m_xml(xml), m_link(std::move(link)) {}

    void operator()(const Shape& shape)
    {
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute("d", pathData(shape.path));
        colour("fill", shape.fill);
        if (!shape.stroke.isValid())
            return;
        colour("stroke", shape.stroke);
        number("stroke-width", shape.width);
        if (shape.dashed)
            number("stroke-dasharray", 3 * shape.width);
    }

    void operator()(const Text& text)
    {
        if (!text.link.isEmpty()) {
            m_xml.writeStartElement("a");
            m_xml.writeAttribute("xlink:href", text.link);
            m_xml.writeAttribute("target", "_blank");
            m_xml.writeAttribute("rel", "noopener noreferrer");
        }
        m_xml.writeStartElement("text");
        number("x", text.anchor.x());
        number("y", text.anchor.y());
        number("font-size", text.style.size * text.scale);
        number("font-weight", text.style.weight);
        colour("fill", text.style.colour);
        if (text.align != Align::Left)
            m_xml.writeAttribute("text-anchor", text.align == Align::Centre ? "middle" : "end");
        m_xml.writeAttribute("xml:space", "preserve");
        m_xml.writeCharacters(text.text);
        if (!text.link.isEmpty())
            m_xml.writeEndElement();
        m_xml.writeEndElement();
    }

    void operator()(const Picture& picture)
    {
        const QString clip = QString("clip%1").arg(++m_clips);
        m_xml.writeStartElement("defs");
        m_xml.writeStartElement("clipPath");
        m_xml.writeAttribute("id", clip);
        m_xml.writeEmptyElement("rect");
        place(picture.rect);
        number("rx", picture.radius);
        m_xml.writeEndElement();
        for (const Picture::Layer& layer : picture.layers)
            define(layer);
        m_xml.writeEndElement();

        m_xml.writeStartElement("g");
        m_xml.writeAttribute("clip-path", "url(#" + clip + ')');
        for (const Picture::Layer& layer : picture.layers) {
            m_xml.writeEmptyElement("use");
            m_xml.writeAttribute("xlink:href", '#' + m_images[layer.image.cacheKey()]);
            m_xml.writeAttribute("transform", QString("matrix(%1 0 0 %2 %3 %4)")
                                                  .arg(svgNumber(layer.rect.width() / layer.image.width()),
                                                       svgNumber(layer.rect.height() / layer.image.height()),
                                                       svgNumber(layer.rect.x()), svgNumber(layer.rect.y())));
            if (layer.opacity < 1)
                number("opacity", layer.opacity);
        }
        m_xml.writeEndElement();
    }

    void background(const Figure& figure)
    {
        m_xml.writeEmptyElement("rect");
        place({QPointF(), figure.size});
        colour("fill", figure.background);
    }

private:
    void define(const Picture::Layer& layer)
    {
        QString& id = m_images[layer.image.cacheKey()];
        if (!id.isEmpty())
            return;
        id = QString("image%1").arg(m_images.size());
        m_xml.writeEmptyElement("image");
        m_xml.writeAttribute("id", id);
        place(layer.image.rect());
        m_xml.writeAttribute("xlink:href", m_link(layer));
    }

    void number(const QString& name, double value) { m_xml.writeAttribute(name, svgNumber(value)); }

    void place(const QRectF& rect)
    {
        number("x", rect.x());
        number("y", rect.y());
        number("width", rect.width());
        number("height", rect.height());
    }

    void colour(const QString& name, const QColor& colour)
    {
        m_xml.writeAttribute(name, colour.isValid() ? colour.name() : "none");
        if (colour.alpha() < 255)
            number(name + "-opacity", colour.alphaF());
    }

    QXmlStreamWriter& m_xml;
    ImageLink m_link;
    std::map<qint64, QString> m_images;
    int m_clips = 0;
};

QString embeddedImage(const Picture::Layer& layer)
{
    const char* format = layer.kind == Picture::Kind::Photo ? "jpeg" : "png";
    const QByteArray bytes = encodeImage(layer.image, format, layer.kind == Picture::Kind::Photo ? 95 : -1);
    return QString("data:image/%1;base64,").arg(format) + bytes.toBase64();
}

QByteArray svgDocument(const Figure& figure, const ImageLink& link,
                       const std::function<void(QXmlStreamWriter&)>& describe)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(0);
    xml.writeStartDocument();
    xml.writeStartElement("svg");
    xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
    xml.writeNamespace("http://www.w3.org/1999/xlink", "xlink");
    xml.writeAttribute("width", svgNumber(figure.inches) + "in");
    xml.writeAttribute("height", svgNumber(figure.inches * figure.size.height() / figure.size.width()) + "in");
    xml.writeAttribute("viewBox", "0 0 " + svgNumber(figure.size.width()) + ' ' + svgNumber(figure.size.height()));
    xml.writeAttribute("font-family", "Inter, Helvetica, Arial, sans-serif");
    xml.writeAttribute("stroke-linejoin", "round");
    if (describe)
        describe(xml);

    SvgItems items(xml, link);
    if (figure.background.isValid())
        items.background(figure);
    const Figure embedded = withEmbeddedImages(figure);
    for (const Group& group : embedded.groups)
        for (const Item& item : group.items)
            std::visit(items, item);
    xml.writeEndDocument();
    return bytes;
}

} // namespace

QByteArray encodeImage(const QImage& image, const char* format, int quality)
{
    QBuffer buffer;
    QImageWriter writer(&buffer, format);
    writer.setQuality(quality);
    if (!writer.write(image))
        throw makeError(Error::Code::Write, {},
                        QString("The picture cannot be stored as %1: %2.").arg(format, writer.errorString()));
    return buffer.data();
}

QByteArray toSvg(const Figure& figure, const QString& title, const QString& scene)
{
    return svgDocument(figure, embeddedImage, [&](QXmlStreamWriter& xml) {
        xml.writeTextElement("title", printable(title));
        xml.writeStartElement("metadata");
        xml.writeNamespace(sceneNamespace, "vitrine");
        xml.writeTextElement(sceneNamespace, "scene", scene);
        xml.writeEndElement();
    });
}

QByteArray toLinkedSvg(const Figure& figure, const ImageLink& link)
{
    return svgDocument(figure, link, nullptr);
}

} // namespace vitrine
