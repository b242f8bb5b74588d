#pragma once

#include <QString>

#include <optional>

namespace vitrine::hub {

/// Both parts are safe to use in paths.
struct Reference {
    QString repo;
    /// Empty if none is named.
    QString revision;

    QString revisionOrMain() const { return revision.isEmpty() ? "main" : revision; }
};

std::optional<Reference> splitReference(const QString& text);
/// Throws Error::Code::Model.
Reference requireReference(const QString& text);

} // namespace vitrine::hub
