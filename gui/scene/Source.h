#pragma once

#include <QStringList>

namespace vitrine {

/// Where a picture comes from, and which of its frames is meant.
struct Source {
    enum class Kind { None, Picture, Video, Camera };

    QString name;  ///< A path, "sample:NAME" or "camera:".
    int frame = 0; ///< Counts from 1 in a video, a DICOM file or a TIFF stack. It is 0 where none was chosen.
    /// The frame is that of another Source, so a shorter clip stays at its last frame.
    bool isInStep = false;

    static Source camera() { return {QStringLiteral("camera:")}; }

    /// A video is known by its suffix alone.
    Kind kind() const;
    bool isEmpty() const { return name.isEmpty(); }
    bool isVideo() const { return kind() == Kind::Video; }
    bool isCamera() const { return kind() == Kind::Camera; }
    bool moves() const { return isVideo() || isCamera(); }
    /// Returns this Source as it stands beside `lead`, whose frame it takes unless it has its own.
    Source beside(const Source& lead) const;

    bool operator==(const Source&) const = default;
};

using Sources = QList<Source>;

QStringList videoSuffixes();

QStringList namesOf(const Sources& sources);
Sources sourcesOf(const QStringList& names);
bool contains(const Sources& sources, const QString& name);
void remove(Sources& sources, const QString& name);

/// In flags and stored Scenes, a second Source is its name, followed by "#frame=N" if it has its own frame.
QString toText(const Source& source);
Source sourceFromText(const QString& text);

} // namespace vitrine
