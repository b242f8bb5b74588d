#pragma once

#include <QList>
#include <QString>

namespace vitrine {

/// A stretch of a slide's line that is set in one way.
struct TextSpan {
    QString text; ///< For maths, this is in the notation of Math.h.
    bool isBold = false;
    bool isMaths = false;
    QString link;

    bool operator==(const TextSpan&) const = default;
};

/// One line of a text slide. It may start with "- ", and hold **bold**, $maths$ and [a link](https://example.org).
/// Whatever is not quite one of those, such as "$5 or $10", stays as it was typed. A backslash keeps $, * or [ plain.
struct MarkedLine {
    explicit MarkedLine(const QString& typed);

    bool isBullet;
    QList<TextSpan> spans;
};

} // namespace vitrine
