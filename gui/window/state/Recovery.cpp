#include "gui/window/state/Recovery.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/scene/Text.h"

namespace vitrine {

Recovery::Recovery(Session& session, RenderLoop& renderLoop) : m_session(session), m_renderLoop(renderLoop)
{
    connect(&renderLoop, &RenderLoop::failed, this, &Recovery::recover);
    connect(&renderLoop, &RenderLoop::drew, this, [this](const Scene& scene, const std::optional<SlideDress>& dress) {
        m_lastShown = scene;
        // What was on screen before a talk is not for its audience.
        m_lastDress = dress.value_or(SlideDress{.hidden = HiddenPart::Both});
    });
    renderLoop.setVeto([this](const Run& run) {
        const bool isOutdated =
            run.spec.model == m_session.scene().run.model && m_session.answers().areOutdatedFor(run);
        if (isOutdated)
            forgetAnswers();
        return isOutdated;
    });
}

void Recovery::recover(const Error& error)
{
    const Scene scene = m_session.scene();
    if (!error.questions().empty()) {
        if (const std::optional<Scene> answered = m_session.answers().appliedTo(scene, error))
            return m_session.goBackTo(*answered);
        goBack();
        m_session.messages().ask(scene, error);
        return;
    }
    // A setting that was kept for a model may not fit new weights under that name. The model then opens without it.
    const RunSpec& run = scene.run;
    const bool isOpening = !m_lastShown || m_lastShown->run.model != run.model || m_lastShown == scene;
    if (isOpening && !run.labels.isEmpty() && error.subject() == run.labels.toStdString()) {
        m_session.edit([](Scene& edited) { edited.run.labels.clear(); });
        m_session.messages().report(makeError(error.code(), modelTitle(run.model),
                                              "Its class names, from “" + photoTitle(run.labels) + "”, are not used. " +
                                                  QString::fromStdString(error.cause()),
                                              "Name the classes again in the model's settings."));
        return;
    }
    if (isOpening && run.attentionHeads > 0 && error.code() == Error::Code::Usage)
        forgetAnswers();
    else
        goBack();
    m_session.messages().report(error);
}

void Recovery::forgetAnswers()
{
    if (m_lastShown && m_lastShown->run.model == m_session.scene().run.model)
        m_lastShown.reset();
    m_session.forgetAnswers();
}

void Recovery::cancel()
{
    if (m_renderLoop.isWorking() && m_lastShown == m_session.scene())
        m_session.messages().notify("Stopped. It goes on from here when you come back to this view");
    goBack();
}

void Recovery::goBack()
{
    const Scene scene = m_session.scene();
    if (!m_renderLoop.abandon(m_lastShown == scene)) // This Scene has failed twice, so even its photo cannot be drawn.
        return;
    if (m_lastShown && m_lastShown != scene && m_session.photos().indexOf(m_lastShown->run.photo.name) >= 0) {
        if (m_session.talk().dress())
            m_session.talk().setDress(m_lastDress);
        emit abandoned(scene);
        m_session.goBackTo(*std::exchange(m_lastShown, std::nullopt));
    } else if (!m_session.rendered().run && scene.run.inputSize != InputSize()) {
        // The size's button needs a result, so the user could not undo this choice.
        m_session.edit([](Scene& edited) { edited.run.inputSize = {}; });
    } else {
        m_renderLoop.draw();
    }
}

} // namespace vitrine
