#include "gui/export/PowerPointFile.h"

#include "gui/draw/Theme.h"
#include "gui/draw/Type.h"
#include "gui/export/PowerPointText.h"
#include "gui/io/Zip.h"

#include <QFileInfo>
#include <QRectF>
#include <QTransform>

// Users' text goes into a template only by one arg() that fills all its places, or by +, so "%1" in it stays text.
namespace vitrine {
namespace {
namespace pptx {

constexpr double slideHeight = 540; // Every length in this file is in points.
constexpr double sideMargin = 26;
constexpr int titlePoints = 24;

const QString namespaces = R"(xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" )"
                           R"(xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" )"
                           R"(xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main")";
const QString colourRoles =
    R"(<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" )"
    R"(accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>)";
const QString titleHolder = R"(type="title")";
const QString textHolder = R"(type="body" idx="1")";

/// The parts, with their content types and the relationships between them.
class Package {
public:
    struct Link {
        QString kind;
        QString target; ///< From the package's root, but for a hyperlink. The first link of a part is "rId1".
    };

    /// `type` follows "application/vnd.openxmlformats-".
    void add(const QString& name, const QString& type, const QString& xml, const std::vector<Link>& links = {})
    {
        m_types += QString(R"(<Override PartName="/%1" ContentType="application/vnd.openxmlformats-%2+xml"/>)")
                       .arg(name, type);
        m_entries.push_back(xmlEntry(name, xml));
        if (!links.empty())
            m_entries.push_back(linksEntry(QFileInfo(name).path() + '/', QFileInfo(name).fileName(), links));
    }

    void addPresentationPart(const QString& name, const QString& type, const QString& root, const QString& xml,
                             const std::vector<Link>& links)
    {
        add(name, "officedocument.presentationml." + type, QString("<p:%1 %2>%3</p:%1>").arg(root, namespaces, xml),
            links);
    }

    void addPicture(const QString& name, const QByteArray& bytes)
    {
        m_entries.push_back({name, bytes, name.endsWith(".svg")});
    }

    QByteArray pack(const std::vector<Link>& links) const
    {
        std::vector<ZipEntry> entries{
            xmlEntry("[Content_Types].xml",
                     R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
                     R"(<Default Extension="rels" )"
                     R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
                     R"(<Default Extension="xml" ContentType="application/xml"/>)"
                     R"(<Default Extension="png" ContentType="image/png"/>)"
                     R"(<Default Extension="gif" ContentType="image/gif"/>)"
                     R"(<Default Extension="svg" ContentType="image/svg+xml"/>)" +
                         m_types + "</Types>"),
            linksEntry({}, {}, links)};
        entries.insert(entries.end(), m_entries.begin(), m_entries.end());
        return packZip(entries);
    }

private:
    static ZipEntry xmlEntry(const QString& name, const QString& xml)
    {
        return {name, R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)" + ('\n' + xml).toUtf8(), true};
    }

    static ZipEntry linksEntry(const QString& folder, const QString& name, const std::vector<Link>& links)
    {
        QString xml = R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)";
        int id = 0;
        for (const auto& [kind, target] : links)
            xml += QString(R"(<Relationship Id="rId%1" Type="http://schemas.openxmlformats.org/%2/2006/)"
                           R"(relationships/%3" Target="%4/>)")
                       .arg(QString::number(++id), kind.startsWith("metadata") ? "package" : "officeDocument", kind,
                            kind == "hyperlink" ? printable(target).toHtmlEscaped() + R"(" TargetMode="External")"
                                                : '/' + target + '"');
        return xmlEntry(folder + "_rels/" + name + ".rels", xml + "</Relationships>");
    }

    QString m_types;
    std::vector<ZipEntry> m_entries;
};

QString escaped(const QString& text)
{
    return printable(text).toHtmlEscaped();
}

/// English Metric Units.
QString emu(double points)
{
    return QString::number(qRound64(12'700 * points));
}

QString placed(const QRectF& rect)
{
    return QString(R"(<a:xfrm><a:off x="%1" y="%2"/><a:ext cx="%3" cy="%4"/></a:xfrm>)"
                   R"(<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>)")
        .arg(emu(rect.x()), emu(rect.y()), emu(rect.width()), emu(rect.height()));
}

/// One for each line. Without `points`, they have the master's size.
QString paragraphs(const QString& text, int points = 0)
{
    const QString size = points > 0 ? QString(R"(<a:rPr sz="%1"/>)").arg(100 * points) : QString();
    QString xml;
    for (const QString& line : text.split('\n'))
        xml += line.isEmpty() ? "<a:p/>" : "<a:p><a:r>" + size + "<a:t>" + escaped(line) + "</a:t></a:r></a:p>";
    return xml;
}

/// Without a `rect`, it stands where its layout or master has it.
QString placeholder(int id, const QString& name, const QString& holder, const QString& text, const QRectF& rect = {},
                    const QString& anchor = "t")
{
    const QString frame = rect.isNull() ? "<a:bodyPr/>"
                                        : R"(<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor=")" + anchor +
                                              R"("><a:normAutofit/></a:bodyPr>)";
    return QString(R"(<p:sp><p:nvSpPr><p:cNvPr id="%1" name="%2"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>)"
                   "<p:nvPr><p:ph %3/></p:nvPr></p:nvSpPr><p:spPr>%4</p:spPr>%5</p:sp>")
        .arg(QString::number(id), name, holder, rect.isNull() ? QString() : placed(rect),
             text.isEmpty() ? QString() : "<p:txBody>" + frame + "<a:lstStyle/>" + text + "</p:txBody>");
}

QString shapeTree(const QString& shapes)
{
    return R"(<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>)" +
           shapes + "</p:spTree>";
}

/// The slide's number is a field, which follows when slides are moved.
QString numberPlaceholder(const QString& number, double width)
{
    return placeholder(6, "Slide number", R"(type="sldNum" idx="12")",
                       R"(<a:p><a:pPr algn="r"/><a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum">)"
                       R"(<a:rPr sz="1100"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill>)"
                       R"(<a:latin typeface="+mn-lt"/></a:rPr><a:t>)" +
                           number + "</a:t></a:fld></a:p>",
                       {width - 48, slideHeight - 18, 40, 15});
}

QString themeXml(bool isDark)
{
    const Theme& colours = Theme::of(isDark);
    const auto colour = [](const QString& role, const QColor& value) {
        return QString(R"(<a:%1><a:srgbClr val="%2"/></a:%1>)").arg(role, value.name().mid(1).toUpper());
    };
    QString scheme = colour("dk1", colours.text) + colour("lt1", isDark ? colours.stage : colours.panel) +
                     colour("dk2", colours.muted) + colour("lt2", colours.field);
    int number = 0;
    for (const QColor& accent :
         {colours.accent, colours.error, colours.muted, colours.edge, colours.line, colours.tint})
        scheme += colour(QString("accent%1").arg(++number), accent);
    scheme += colour("hlink", colours.accent) + colour("folHlink", colours.muted);

    // Arial is on every computer that has PowerPoint, and Inter on few.
    const QString font = R"(<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>)";
    const QString fill = R"(<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>)";
    return QString(R"(<a:theme %1 name="Vitrine"><a:themeElements><a:clrScheme name="Vitrine">%2</a:clrScheme>)"
                   R"(<a:fontScheme name="Vitrine"><a:majorFont>%3</a:majorFont><a:minorFont>%3</a:minorFont>)"
                   R"(</a:fontScheme><a:fmtScheme name="Vitrine"><a:fillStyleLst>%4</a:fillStyleLst>)"
                   "<a:lnStyleLst>%5</a:lnStyleLst><a:effectStyleLst>%6</a:effectStyleLst>"
                   "<a:bgFillStyleLst>%4</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>")
        .arg(namespaces, scheme, font, fill.repeated(3), (R"(<a:ln w="12700">)" + fill + "</a:ln>").repeated(3),
             QString("<a:effectStyle><a:effectLst/></a:effectStyle>").repeated(3));
}

QString textStyle(int points, bool isTitle)
{
    return QString(R"(<a:lvl1pPr marL="0" indent="0" algn="l"><a:buNone/><a:defRPr sz="%1" b="%2"><a:solidFill>)"
                   R"(<a:schemeClr val="%3"/></a:solidFill><a:latin typeface="%4"/></a:defRPr></a:lvl1pPr>)")
        .arg(QString::number(100 * points), isTitle ? "1" : "0", isTitle ? "tx1" : "tx2",
             isTitle ? "+mj-lt" : "+mn-lt");
}

const QString masterName = "ppt/slideMasters/slideMaster1.xml";
const QString layoutName = "ppt/slideLayouts/slideLayout1.xml";
const QString notesMasterName = "ppt/notesMasters/notesMaster1.xml";
const QString themeName = "ppt/theme/theme1.xml";

void addMasters(Package& package, double width, bool isDark)
{
    const double room = width - 2 * sideMargin;
    const QString background = R"(<p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>)";
    const QString heading = placeholder(2, "Title", titleHolder, paragraphs("Title"), {sideMargin, 12, room, 36}, "b") +
                            placeholder(3, "Subtitle", textHolder, paragraphs("Subtitle"), {sideMargin, 50, room, 20}) +
                            numberPlaceholder("#", width);
    package.add(themeName, "officedocument.theme", themeXml(isDark));
    package.addPresentationPart(
        masterName, "slideMaster", "sldMaster",
        "<p:cSld>" + background + shapeTree(heading) + "</p:cSld>" + colourRoles +
            R"(<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/></p:sldLayoutIdLst>)"
            "<p:txStyles><p:titleStyle>" +
            textStyle(titlePoints, true) + "</p:titleStyle><p:bodyStyle>" + textStyle(14, false) +
            "</p:bodyStyle><p:otherStyle/></p:txStyles>",
        {{"slideLayout", layoutName}, {"theme", themeName}});
    package.addPresentationPart(layoutName, "slideLayout", "sldLayout",
                                R"(<p:cSld name="Figure">)" + shapeTree(heading) + "</p:cSld>",
                                {{"slideMaster", masterName}});

    const QString notesTheme = "ppt/theme/theme2.xml";
    package.add(notesTheme, "officedocument.theme", themeXml(false));
    package.addPresentationPart(
        notesMasterName, "notesMaster", "notesMaster",
        "<p:cSld>" + background +
            shapeTree(
                placeholder(2, "Slide", R"(type="sldImg" idx="2")", {}, {54, 54, 432, 432 * slideHeight / width}) +
                placeholder(3, "Notes", textHolder, paragraphs("Notes"), {54, 396, 432, 270})) +
            "</p:cSld>" + colourRoles + "<p:notesStyle>" + textStyle(12, false) + "</p:notesStyle>",
        {{"theme", notesTheme}});
}

/// PowerPoint shrinks a text to fit only once it has been edited. 0 if it fits at `points`.
int fittingPoints(const QString& text, int points, int smallest, double room)
{
    const double needed = 1.05 * textWidth(text, {points, {}, QFont::Bold});
    return needed <= room ? 0 : std::max(smallest, int(points * room / needed));
}

QString pictureXml(const PowerPointSlide& slide, const QRectF& rect)
{
    const QString svg = R"(<a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}"><asvg:svgBlip )"
                        R"(xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="rId3"/>)"
                        "</a:ext></a:extLst>";
    return QString(R"(<p:pic><p:nvPicPr><p:cNvPr id="4" name="Figure" descr="%1"/><p:cNvPicPr>)"
                   R"(<a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr><p:blipFill>)"
                   R"(<a:blip r:embed="rId2">%2</a:blip><a:stretch><a:fillRect/></a:stretch></p:blipFill>)"
                   "<p:spPr>%3</p:spPr></p:pic>")
        .arg(escaped(slide.description), slide.svg.isEmpty() ? QString() : svg, placed(rect));
}

/// Returns the slide's part.
QString addSlide(Package& package, const PowerPointSlide& slide, int number, bool showsNumber, double width)
{
    QString name = QString("ppt/slides/slide%1.xml").arg(number);
    std::vector<Package::Link> links{{"slideLayout", layoutName}};
    for (const auto& [type, bytes] : {std::pair(slide.pictureType, slide.picture), {"svg", slide.svg}}) {
        if (bytes.isEmpty())
            continue;
        links.push_back({"image", QString("ppt/media/image%1.").arg(number) + type});
        package.addPicture(links.back().target, bytes);
    }
    if (!slide.notes.isEmpty()) {
        links.push_back({"notesSlide", QString("ppt/notesSlides/notesSlide%1.xml").arg(number)});
        package.addPresentationPart(links.back().target, "notesSlide", "notes",
                                    "<p:cSld>" +
                                        shapeTree(placeholder(2, "Slide", R"(type="sldImg")", {}) +
                                                  placeholder(3, "Notes", textHolder, paragraphs(slide.notes))) +
                                        "</p:cSld>",
                                    {{"notesMaster", notesMasterName}, {"slide", name}});
    }

    QString shapes;
    QRectF area(0, 0, width, slideHeight);
    if (!slide.title.isEmpty()) {
        const double room = width - 2 * sideMargin;
        area.setTop(powerPointHeading * slideHeight);
        shapes = placeholder(2, "Title", titleHolder,
                             paragraphs(printable(slide.title), fittingPoints(slide.title, titlePoints, 13, room)));
        if (!slide.subtitle.isEmpty())
            shapes += placeholder(3, "Subtitle", textHolder,
                                  paragraphs(printable(slide.subtitle), fittingPoints(slide.subtitle, 14, 9, room)));
    }
    QRectF rect({}, slide.size.scaled(area.size(), Qt::KeepAspectRatio));
    rect.moveCenter(area.center());
    if (!slide.picture.isEmpty())
        shapes += pictureXml(slide, rect);
    const double scale = rect.width() / slide.size.width();
    QString text;
    for (const MarkedLine& line : slide.lines)
        text += paragraphXml(line, scale * slide.textSize, [&](const QString& address) {
            links.push_back({"hyperlink", address});
            return QString("rId%1").arg(links.size());
        });
    if (!text.isEmpty()) // A text slide has no subtitle, so its lines take that placeholder.
        shapes += placeholder(5, "Text", textHolder, text,
                              QTransform(scale, 0, 0, scale, rect.x(), rect.y()).mapRect(slide.textRect));
    if (showsNumber)
        shapes += numberPlaceholder(QString::number(number), width);
    package.addPresentationPart(name, "slide", "sld", "<p:cSld>" + shapeTree(shapes) + "</p:cSld>", links);
    return name;
}

} // namespace pptx
} // namespace

QByteArray toPowerPoint(const QString& title, const std::vector<PowerPointSlide>& slides, double aspect, bool isDark)
{
    const double width = aspect * pptx::slideHeight;
    pptx::Package package;
    pptx::addMasters(package, width, isDark);
    std::vector<pptx::Package::Link> links{
        {"slideMaster", pptx::masterName}, {"notesMaster", pptx::notesMasterName}, {"theme", pptx::themeName}};
    QString list;
    int number = 0;
    for (const PowerPointSlide& slide : slides) {
        links.push_back({"slide", pptx::addSlide(package, slide, ++number, slides.size() > 1, width)});
        list += QString(R"(<p:sldId id="%1" r:id="rId%2"/>)").arg(255 + number).arg(links.size());
    }
    links.push_back({"presProps", "ppt/presProps.xml"});
    package.addPresentationPart(links.back().target, "presProps", "presentationPr", {}, {});
    package.addPresentationPart(
        "ppt/presentation.xml", "presentation.main", "presentation",
        QString(R"(<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>)"
                R"(<p:notesMasterIdLst><p:notesMasterId r:id="rId2"/></p:notesMasterIdLst><p:sldIdLst>%1</p:sldIdLst>)"
                R"(<p:sldSz cx="%2" cy="%3"/><p:notesSz cx="%3" cy="%4"/>)")
            .arg(list, pptx::emu(width), pptx::emu(pptx::slideHeight), pptx::emu(720)),
        links);
    package.add("docProps/core.xml", "package.core-properties",
                R"(<cp:coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/" )"
                R"(xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties"><dc:title>)" +
                    pptx::escaped(title) + "</dc:title></cp:coreProperties>");
    return package.pack(
        {{"officeDocument", "ppt/presentation.xml"}, {"metadata/core-properties", "docProps/core.xml"}});
}

} // namespace vitrine
