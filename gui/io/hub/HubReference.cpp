#include "gui/io/hub/HubReference.h"

#include "gui/io/hub/Hub.h"
#include "gui/io/hub/HubSettings.h"
#include "gui/scene/Text.h"

#include <QRegularExpression>

namespace vitrine::hub {
namespace {

// The parts of the path, if `text` is an address on the hub or on the mirror in use.
std::optional<QStringList> pathOnHub(const QString& text)
{
    static const QRegularExpression hubHost(R"(\A(https?://)?(www\.)?(huggingface|hf)\.co(?=/))",
                                            QRegularExpression::CaseInsensitiveOption);
    const QString mirror = endpoint().toString(QUrl::RemoveUserInfo);
    const qsizetype start = text.startsWith(mirror + '/') ? mirror.size() : hubHost.match(text).capturedEnd();
    if (start <= 0)
        return std::nullopt;
    const QString path = text.mid(start).section('?', 0, 0).section('#', 0, 0);
    QStringList parts = path.split('/', Qt::SkipEmptyParts);
    for (QString& part : parts)
        part = QUrl::fromPercentEncoding(part.toUtf8());
    return parts;
}

// An address is owner/model, then perhaps a kind of page, a revision and a path within the repository.
QString referenceInAddress(const QStringList& parts, QString& subfolder)
{
    const QStringList otherPages{"api",    "blog",          "collections", "datasets", "docs",   "learn",
                                 "models", "organizations", "papers",      "settings", "spaces", "tasks"};
    if (parts.size() < 2 || otherPages.contains(parts[0]))
        return {};
    const QString repo = parts[0] + '/' + parts[1];
    if (parts.size() < 4 ||
        !QStringList{"tree", "blob", "resolve", "raw", "blame", "commit", "commits"}.contains(parts[2]))
        return repo;
    // A pull request's revision is "refs/pr/N", and its slashes need not be escaped.
    const qsizetype revisionParts = parts[3] == "refs" ? 3 : 1;
    QStringList folders = parts.mid(3 + revisionParts);
    if (parts[2] != "tree" && !folders.isEmpty())
        folders.removeLast();
    subfolder = folders.join('/');
    return repo + '@' + parts.mid(3, revisionParts).join('/');
}

} // namespace

bool isRepoId(const QString& text)
{
    static const QRegularExpression shape(R"(\A(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?\z)");
    return shape.match(text).hasMatch() && !text.contains("--") && !text.contains("..") && !text.endsWith(".git");
}

std::optional<Reference> splitReference(const QString& text)
{
    static const QRegularExpression revisionShape(R"(\A\w[\w.+=-]*(/\w[\w.+=-]*)*\z)");
    const Reference reference{text.section('@', 0, 0), text.section('@', 1)};
    const bool hasValidRevision =
        reference.revision.size() <= 200 && revisionShape.match(reference.revision).hasMatch();
    if (!isRepoId(reference.repo) || (text.contains('@') && !hasValidRevision))
        return std::nullopt;
    return reference;
}

Reference requireReference(const QString& text)
{
    if (const auto reference = splitReference(text))
        return *reference;
    throw makeError(Error::Code::Model, text, "This is not the id of a model on the hub.",
                    "An id looks like google/vit-base-patch16-224.");
}

std::optional<QString> parseReference(const QString& text, Warnings* warnings)
{
    static const QRegularExpression prefix(R"(\A(hf[-_]hub:|hf://))");
    static const QRegularExpression cloneSuffix(R"(\.git\z)");
    QString subfolder;
    const auto address = pathOnHub(text.trimmed());
    const auto reference = splitReference(address ? referenceInAddress(*address, subfolder).remove(cloneSuffix)
                                                  : text.trimmed().remove(prefix));
    if (!reference || !reference->repo.contains('/'))
        return std::nullopt;
    if (warnings && !subfolder.isEmpty())
        warnings->push_back(
            {text.toStdString(),
             "The model at the top of the repository is used, not one in " + subfolder.toStdString() + ".",
             "For that one, download its folder and open it."});
    return reference->revisionOrMain() == "main" ? reference->repo : reference->repo + '@' + reference->revision;
}

} // namespace vitrine::hub
