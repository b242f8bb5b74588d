#include "gui/window/teaching/Teaching.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/scene/Text.h"
#include "gui/window/teaching/TeachDialog.h"

#include <QFileDialog>

namespace vitrine {
namespace {

/// The first of `candidates` that is on this computer and has the weights on which the classes were taught.
QString modelTaughtOn(CacheAccess& access, const TaughtClasses& classes, const QString& path,
                      const std::vector<RunSpec>& candidates)
{
    for (const RunSpec& candidate : candidates) {
        try {
            CacheAccess trial(access.cache(),
                              access.progress()); // Its own, so that a model that does not match becomes idle.
            requireTaughtOn(trial, *tryGetBackbone(trial, asTaught(candidate, classes.settings)), classes, path);
            return candidate.model;
        } catch (const Error&) { // Missing, broken or another model.
        }
    }
    const bool canDownload = !classes.modelName.isEmpty() && !modelSource(classes.modelName).find();
    throw makeError(Error::Code::Model, path,
                    canDownload ? QString("These classes were taught on %1 (%2), which has not been downloaded.")
                                      .arg(classes.modelTitle, classes.modelName)
                                : QString("These classes were taught on %1, and no model at hand has the same weights.")
                                      .arg(classes.modelTitle),
                    QString("%1 that model, then open the classes again.").arg(canDownload ? "Download" : "Open"));
}

} // namespace

Teaching::Teaching(Session& session, QWidget* window) : m_session(session), m_window(window)
{
    connect(&m_runner, &JobRunner::failed, &session.messages(), &Messages::report);
}

TeachDialog& Teaching::openDialog()
{
    if (!m_dialog)
        m_dialog = new TeachDialog(m_session, m_training, m_window);
    m_dialog->open();
    return *m_dialog;
}

bool Teaching::mayForgetClasses()
{
    return !m_dialog || m_dialog->mayQuit();
}

void Teaching::keepForNextStart()
{
    if (m_dialog)
        m_dialog->keepForNextStart();
}

bool Teaching::isBusy() const
{
    return m_runner.isBusy() || (m_dialog && m_dialog->isBusy());
}

void Teaching::openClasses(const QString& path)
{
    std::vector<RunSpec> candidates{m_session.scene().run};
    candidates[0].snapshot.reset();
    for (const QString& model : m_session.preferences().ownModels())
        candidates.push_back(m_session.answers().runOf(model));
    m_runner.start([=, this](const Progress& progress) mutable {
        const TaughtClasses classes = readClasses(path);
        if (!classes.modelName.isEmpty())
            candidates.insert(candidates.begin() + 1, {.model = classes.modelName});
        for (const CatalogEntry& entry : catalog())
            if (classes.modelName.isEmpty()) // The teacher may have had a copy of it in a folder.
                candidates.push_back({.model = entry.name});
        CacheAccess access(m_session.cache(), {progress.stop});
        return [=, this, model = modelTaughtOn(access, classes, path, candidates), settings = classes.settings] {
            useClasses(m_session, model, path, settings);
        };
    });
}

void Teaching::teachFrom(const QString& path)
{
    openDialog().addFolders({path});
}

void useClasses(Session& session, const QString& model, const QString& path, const TaughtSettings& settings)
{
    session.cache().reload(path);
    session.setModel(model);
    if (!path.isEmpty())
        session.preferences().noteRecent(path);
    const InputSize before = session.scene().run.inputSize;
    session.edit([&](Scene& scene) {
        scene.run = asTaught(scene.run, settings);
        scene.run.classes = path;
        scene.run.snapshot.reset();
        scene.run.labels = path.isEmpty() ? session.answers().runOf(model).labels : QString();
        scene.figure.predicted.clear();
        scene.figure.classNames.clear();
        scene.figure.classIndices.clear();
    });
    session.messages().notify(
        modelTitle(model) +
        (path.isEmpty() ? " is back to its own classes"
                        : " now predicts the classes of “" + QFileInfo(path).completeBaseName() + "”") +
        (before == session.scene().run.inputSize ? "" : ", at the input size that they were taught at"));
}

std::vector<ActionSpec> Teaching::actionTable()
{
    const auto open = [this] {
        const QString path = QFileDialog::getOpenFileName(m_window, "Taught classes", {},
                                                          "Taught classes (*" + classesSuffix + ");;All files (*)");
        if (!path.isEmpty())
            openClasses(path);
    };
    const auto leave = [this] {
        if (const RunSpec run = m_session.scene().run; !run.classes.isEmpty())
            useClasses(m_session, run.model, {});
    };
    std::vector<ActionSpec> table{
        {"teach",
         "Model/taught",
         "Teach your own classes…",
         "Ctrl+T",
         {},
         ActionSpec::Nothing,
         [this] { openDialog(); }},
        {"teach folder",
         QString("Model") + ActionSpec::buttons,
         "Teach the folder's classes…",
         {},
         {},
         ActionSpec::Nothing,
         [this] {
             openDialog().useFolder(m_session.folder(), {{}, m_session.scene().figure.labelColumn});
         },
         {},
         [this] { return !m_session.folder().isEmpty(); }},
        {"open classes", "Model/taught", "Use taught classes…", {}, {}, ActionSpec::Nothing, open},
        {"own classes", "Model/taught", "Stop using taught classes", {}, {}, ActionSpec::Nothing, leave},
        {"learn", "Model/training", "Watch a ViT learn…", {}, {}, ActionSpec::Nothing, [this] {
             openDialog().usePlacePictures();
         }}};
    std::ranges::move(m_training.actionTable(), std::back_inserter(table));
    return table;
}

} // namespace vitrine
