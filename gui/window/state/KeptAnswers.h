#pragma once

#include "gui/engine/models/Run.h"

#include <QHash>
#include <QJsonObject>

namespace vitrine {

/// Remembers what the user has said about each model, from one start to the next, and about each folder of photos.
class KeptAnswers {
public:
    KeptAnswers();

    bool has(const QString& model) const { return m_models.contains(model); }
    /// Returns that model, with the settings that were kept for it and no photo.
    RunSpec runOf(const QString& model) const;
    /// Returns the levels and bands that were given for the folder of that photo.
    PhotoOptions optionsBeside(const QString& photo) const;

    /// Keeps the run's settings of scope KeptWithModel. The `answered` warnings about its model are not shown again.
    void keep(const RunSpec& run, const ModelShape& shape, const Warnings& answered);
    /// Returns `scene` with these values by flag, for the model or the photo `subject`, and remembers them. Throws
    /// Error::Code::Usage for one that is not valid.
    Scene answer(Scene scene, const QString& subject, const QMap<QString, QString>& answers);
    /// Drops what was kept for the model, but for the names of its classes. The model then asks again.
    void forget(const QString& model);

    /// Returns `scene` with what was remembered for the questions of `asked`, if that is all of them.
    std::optional<Scene> appliedTo(Scene scene, const Error& asked) const;
    /// Whether the run's number of heads was kept for other weights of the same name. It would give wrong results.
    bool areOutdatedFor(const Run& run);
    bool isAnswered(const QString& model, const Warning& warning) const;

private:
    void keepEntryOf(const QString& model, const QJsonObject& entry);

    QJsonObject m_models; ///< Each model has its "scene", its "width", and the codes of its "answered" warnings.
    QHash<QString, PhotoOptions> m_folders;
};

} // namespace vitrine
