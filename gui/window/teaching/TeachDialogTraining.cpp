// The levels of a TeachDialog that train a whole model.

#include "gui/draw/Type.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/TeachDialog.h"
#include "gui/window/training/Training.h"
#include "gui/window/training/TrainingForm.h"
#include "gui/window/widgets/Question.h"

namespace vitrine {

RunSpec TeachDialog::taughtRun() const
{
    RunSpec run = m_session.scene().run;
    run.snapshot.reset();
    run.photo.frame = 0;
    return run;
}

void TeachDialog::setLevel(Level level)
{
    m_level = level;
    m_levels->setCurrent(int(level));
    const QString model = printable(modelTitle(taughtRun().model));
    m_subtitle->setText(
        level == Level::NewHead    ? model + " stays frozen. Only a small new head learns from your photos."
        : level == Level::FineTune ? "Every weight of " + model + " learns from your photos, in a copy of it."
                                   : QString("A small ViT starts from random weights, and you watch it learn."));
    if (!isBusy())
        showResult();
}

void TeachDialog::planTraining()
{
    if (m_level == Level::NewHead)
        return;
    // A data set's own validation split holds for as long as the classes are those that it came with.
    const std::vector<PhotoClass> classes = m_classes->classes();
    const bool isAsRead = !m_dataSets.empty() && m_dataSets.back().chosen.classes == classes;
    m_form->setTask(classes, isAsRead ? m_dataSets.back().validation.classes : std::vector<PhotoClass>(), taughtRun(),
                    m_level == Level::FromScratch);
}

void TeachDialog::usePlacePictures()
{
    const std::vector<PhotoClass> classes = m_classes->classes();
    if (isBusy() || (photoTotal(classes) > 0 && classes != m_placeClasses &&
                     askUser(this, "Put your classes aside?", "The built-in task takes their place.",
                             {"Keep my classes", "Use the built-in task"}) != 1))
        return;
    work("Drawing the pictures…", [this](const Progress& progress) {
        return [this, folder = readClassFolder(placePicturesFolder(placePictures, progress), progress)] {
            m_classes->reset();
            m_classes->merge(folder.classes);
            m_placeClasses = m_trainedFrom = m_classes->classes(); // Nothing of the user's is lost with them.
            m_form->setEpochs(placePicturesEpochs);
            setLevel(Level::FromScratch);
            m_levels->setFocus(); // The focus leaves Close, which Enter would press.
            m_subtitle->setText("A small ViT starts from random weights, and learns which quarter the ball is in.");
            showStatus("The built-in task: which quarter of the picture is the ball in?");
        };
    });
}

void TeachDialog::train()
{
    if (!m_form->plan())
        return;
    if (m_training.isTraining()) {
        showStatus("Another model is still training. Let it finish, or stop it.", true);
        return;
    }
    // What a deep picture does not say is asked here, and not from the window of a run that has failed.
    work("Reading the photos…", [this, plan = *m_form->plan()](const Progress&) {
        for (const PhotoClass& each : plan.classes) {
            try {
                loadPhoto(each.photos.value(0), nullptr, plan.base.optionsForMany());
            } catch (const Error& error) { // Training reports a photo that cannot be read.
                if (!error.questions().empty())
                    throw;
            }
        }
        return [=, this] {
            m_trainedFrom = m_classes->classes();
            showStatus({});
            refresh();
            accept();
            m_training.start(plan);
        };
    });
}

} // namespace vitrine
