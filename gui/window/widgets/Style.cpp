#include "gui/window/widgets/Style.h"

#include "gui/draw/Type.h"
#include "gui/io/SafeFile.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace vitrine {
namespace {

bool themeIsDark = false;

/// An icon's picture gives only its shape. Its 192 pixels divide evenly into the usual sizes.
class ThemedIcon : public QIconEngine {
public:
    ThemedIcon(QImage shape, QColor Theme::*role) : m_shape(std::move(shape)), m_role(role) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        const QColor colour = mode == QIcon::Disabled ? theme().edge
                              : state == QIcon::On    ? theme().accent
                                                      : theme().*m_role;
        const int side = qRound(rect.height() * painter->device()->devicePixelRatio());
        QImage tinted = m_shape.scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        QPainter tinter(&tinted);
        tinter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        tinter.fillRect(tinted.rect(), colour);
        painter->drawImage(QRect(rect.topLeft(), QSize(rect.height(), rect.height())),
                           tinted); // Spare width spaces a label.
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    QIconEngine* clone() const override { return new ThemedIcon(m_shape, m_role); }

private:
    QImage m_shape;
    QColor Theme::*m_role;
};

} // namespace

const Theme& theme()
{
    return Theme::of(themeIsDark);
}

void applyTheme(bool dark)
{
    themeIsDark = dark;
    const Theme& colours = theme();
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QApplication::setFont(typeface(14));
    }

    QPalette palette(colours.field, colours.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.edge);
    }
    palette.setColor(QPalette::Base, colours.raised);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    QApplication::setPalette(palette);

    QString sheet = QString::fromUtf8(readFile(":/window.qss", 1 << 20));
    const std::vector<std::pair<QString, QColor>> names{
        {"stage", colours.stage},   {"panel", colours.panel},       {"field", colours.field},
        {"raised", colours.raised}, {"line", colours.line},         {"edge", colours.edge},
        {"text", colours.text},     {"muted", colours.muted},       {"tint", colours.tint},
        {"accent", colours.accent}, {"onAccent", colours.onAccent}, {"error", colours.error}};
    for (const auto& [name, colour] : names)
        sheet.replace('@' + name, colour.name());
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name, QColor Theme::*role)
{
    return QIcon(
        new ThemedIcon(QImage(":/icons/" + name + ".png").convertToFormat(QImage::Format_ARGB32_Premultiplied), role));
}

} // namespace vitrine
