#include "gui/export/web/WebPage.h"

#include "gui/draw/MapStyle.h"
#include "gui/export/web/Slides.h"
#include "gui/export/web/StoredRun.h"
#include "gui/scene/Text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonDocument>

#include <cmath>

namespace vitrine {
namespace {

/// For the viewer, a run's photo and the words of a slide.
constexpr qint64 pageOverhead = 2'000'000;

QByteArray pageResource(const QString& path)
{
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Browsers drop carriage returns before they check a digest.
QByteArray viewerSource(const QStringList& names)
{
    QByteArray source;
    for (const QString& name : names)
        source += pageResource("web/" + name).replace('\r', "");
    return source;
}

QByteArray allowedSource(const QByteArray& source)
{
    return "'sha256-" + QCryptographicHash::hash(source, QCryptographicHash::Sha256).toBase64() + '\'';
}

QByteArray cssColours(const char* selector, std::initializer_list<std::pair<const char*, QColor>> colours)
{
    QByteArray rule = QByteArray(selector) + " {";
    for (const auto& [name, colour] : colours)
        rule += QByteArray(" --") + name + ": " + colour.name().toLatin1() + ';';
    return rule + " }\n";
}

QByteArray themeColours(const char* selector, const Theme& theme)
{
    return cssColours(selector, {{"stage", theme.stage},
                                 {"panel", theme.panel},
                                 {"field", theme.field},
                                 {"raised", theme.raised},
                                 {"line", theme.line},
                                 {"edge", theme.edge},
                                 {"text", theme.text},
                                 {"muted", theme.muted},
                                 {"accent", theme.accent},
                                 {"on-accent", theme.onAccent},
                                 {"tint", theme.tint},
                                 {"error", theme.error}});
}

QString smallerRunAdvice(const ModelShape& shape, qint64 room)
{
    int side = int(std::sqrt(maximumPageTokens - shape.prefix.count()));
    while (side > 0 && storedRunBytes(shape, side * side + shape.prefix.count()) > room)
        --side;
    if (side < 4)
        return "Split the lesson, or choose a smaller model.";
    return QString("Choose an input size of at most %1 (--input-size %1), or a smaller model.")
        .arg(side * shape.patchSize);
}

} // namespace

WebPage::WebPage(const QString& title) : m_title(title.isEmpty() ? "Vitrine" : printable(title))
{
    for (const auto& [face, weight] : {std::pair("Regular", 400), std::pair("Medium", 500), std::pair("SemiBold", 600)})
        m_fonts << QJsonObject{
            {"weight", weight},
            {"attachment", m_attachments.addCompressed(pageResource(QString("fonts/Inter-%1.otf").arg(face)))}};
}

qint64 WebPage::bytes() const
{
    return m_attachments.html().size() + m_slideBytes;
}

void WebPage::requireRoomFor(const RunSpec& spec, CacheAccess& access) const
{
    const auto planned = tryPlanRun(access, spec);
    if (m_runKeys.contains(planned->key))
        return;
    const int tokens = planned->geometry.tokenCount();
    const qint64 taken = bytes() + pageOverhead;
    const qint64 total = taken + storedRunBytes(planned->shape(), tokens);
    if (total > maximumPageBytes || tokens > maximumPageTokens)
        throw makeError(
            Error::Code::Limit, {},
            QString("With this run of %1 tokens, the web page would take %2. A page holds %3, and runs of "
                    "up to %4 tokens.")
                .arg(countText(tokens), sizeText(total), sizeText(maximumPageBytes), countText(maximumPageTokens)),
            smallerRunAdvice(planned->shape(), maximumPageBytes - taken));
}

QJsonObject WebPage::storeOwn(const Scene& scene, bool isInLesson, CacheAccess& access)
{
    requireBrowserModule();
    const auto planned = tryPlanRun(access, scene.run);
    const LoadedModel& model = *planned->model;
    const qint64 total = bytes() + 2 * pageOverhead + (m_models.has(model) ? 0 : pageModelBytes(model.shape));
    if (!model.shape.hasStages() && planned->geometry.tokenCount() <= maximumPageTokens && total <= maximumPageBytes)
        return m_models.storeSlide(scene, true, access, m_attachments);
    const QString cause = model.shape.hasStages() ? "A web page runs a plain ViT, but not Swin or a ResNet."
                          : total > maximumPageBytes
                              ? QString("Its weights would take %1 of a web page, which holds %2 in all.")
                                    .arg(sizeText(pageModelBytes(model.shape)), sizeText(maximumPageBytes))
                              : QString("A web page runs at most %1 tokens.").arg(countText(maximumPageTokens));
    if (!isInLesson)
        throw makeError(Error::Code::Limit, model.title, cause, "Choose a smaller model, such as " + pageModel + '.');
    access.warn({{model.title.toStdString(), cause.toStdString(),
                  "Readers' own photos run in ViT-Ti/16, and the page says so."}});
    return m_models.storeSlide(inPageModel(scene), false, access, m_attachments);
}

void WebPage::addSlide(const Scene& scene, CacheAccess& access, const std::optional<Slide>& inLesson)
{
    const Slide parts = inLesson.value_or(Slide());
    QJsonObject slide{{"title", scene.sheet.title}, {"hasTitle", scene.sheet.hasTitle}, {"notes", parts.notes}};
    if (scene.sheet.ownPhotos && suitsOwnPhotos(scene))
        slide["own"] = storeOwn(scene, inLesson.has_value(), access);
    if (!parts.question.isEmpty())
        slide["homework"] =
            QJsonObject{{"question", parts.question},
                        {"scene", slide.contains("own") ? slide["own"].toObject().value("scene")
                                                        : QJsonValue(storeHandInScene(scene, access, m_attachments))}};
    const bool isLive = isLiveOnPage(scene, access);
    if (isLive)
        requireRoomFor(scene.run, access);
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    if (isLive) {
        const Run& run = *resolved.inputs[0].run;
        if (!m_runKeys.contains(run.key)) {
            m_runs << storeRun(run, access, m_attachments);
            m_runKeys << run.key;
        }
        QJsonObject live = storeLiveSlide(scene, resolved);
        live["run"] = m_runKeys.indexOf(run.key);
        slide["live"] = live;
    } else {
        slide["still"] = storeStillSlide(scene, resolved, access, m_attachments);
    }
    if (parts.hidden != HiddenPart::None)
        slide["question"] = storeQuestion(scene, resolved, parts.hidden, m_attachments);
    m_questions += parts.question + '\n' +
                   (slide.contains("own")
                        ? QJsonDocument(slide["own"].toObject()["scene"].toObject()["settings"].toObject()).toJson()
                        : QByteArray());
    m_slides << slide;
    m_slideBytes += QJsonDocument(slide).toJson(QJsonDocument::Compact).size();
    m_startsDark = scene.sheet.background == Background::Dark;
    if (const qint64 total = bytes(); total > maximumPageBytes)
        throw makeError(Error::Code::Limit, {},
                        QString("With this figure, the web page would take %1. A page holds %2.")
                            .arg(sizeText(total), sizeText(maximumPageBytes)),
                        "Split the lesson, or export a PDF.");
}

QByteArray WebPage::html() const
{
    QJsonObject page{{"title", m_title},
                     {"limits", QJsonObject{{"answer", maximumAnswer}, {"name", maximumStudentName}}},
                     {"startsDark", m_startsDark},
                     {"fonts", m_fonts},
                     {"style", QJsonObject{{"highPercentile", mapStyle::highPercentile},
                                           {"lowPercentile", mapStyle::lowPercentile},
                                           {"fullyGreyAt", mapStyle::fullyGreyAt},
                                           {"unseenDimming", mapStyle::unseenDimming},
                                           {"spotlightDarkness", mapStyle::spotlightDarkness},
                                           {"simpleGamma", mapStyle::simpleGamma},
                                           {"simpleOpacityGain", mapStyle::simpleOpacityGain},
                                           {"simpleLowOpacity", mapStyle::simpleLowOpacity}}},
                     {"runs", m_runs},
                     {"slides", m_slides}};
    m_models.addTo(page);
    // A reader's work is kept under this, so a page that is exported again with the same questions and models finds it.
    page["id"] =
        QString(QCryptographicHash::hash(m_title.toUtf8() + m_questions.toUtf8(), QCryptographicHash::Sha256).toHex());
    // With no "<" in it, nothing in the data can end its element.
    const QByteArray data = QJsonDocument(page).toJson(QJsonDocument::Compact).replace('<', "\\u003c");
    const QByteArray style =
        themeColours(":root", Theme::of(false)) + themeColours(":root.dark", Theme::of(true)) +
        cssColours(":root", {{"query", mark::query}, {"hover", mark::hover}, {"keyline", mark::keyline}}) +
        viewerSource({"page.css"});
    const QByteArray script = viewerSource({"document.js", "attention.js", "colours.js", "picture.js", "strip.js",
                                            "sheet.js", "live.js", "still.js", "overlay.js", "worker.js", "model.js",
                                            "lab.js", "own.js", "zip.js", "homework.js", "viewer.js"});

    return "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; base-uri 'none'; "
           "form-action 'none'; img-src blob: data:; worker-src blob:; style-src " +
           allowedSource(style) + "; script-src 'wasm-unsafe-eval' " + allowedSource(script) +
           "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>" +
           m_title.toHtmlEscaped().toUtf8() + "</title>\n<link rel=\"icon\" href=\"data:image/svg+xml;base64," +
           pageResource("web/vitrine.svg").toBase64() + "\">\n<style>" + style + "</style>\n</head>\n<body>\n" +
           viewerSource({"body.html"}) + "<script id=\"page\" type=\"application/json\">" + data + "</script>\n" +
           m_attachments.html() + "<script>" + script + "</script>\n</body>\n</html>\n";
}

} // namespace vitrine
