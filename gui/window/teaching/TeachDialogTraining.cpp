// The levels of a TeachDialog that train a whole model.

#include "gui/engine/models/Catalog.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/figures/drawing/Type.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/TeachDialog.h"
#include "gui/window/training/Training.h"
#include "gui/window/training/TrainingForm.h"

namespace vitrine {

RunSpec TeachDialog::taughtRun() const
{
    RunSpec run = m_session.scene().run;
    run.snapshot.reset();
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
    if (m_level != Level::NewHead)
        m_form->setTask(m_classes->classes(), m_level == Level::FineTune ? std::optional(taughtRun()) : std::nullopt);
}

void TeachDialog::addPlacePictures()
{
    work("Drawing the pictures…", [this](const Progress& progress) {
        return [this, folder = readClassFolder(placePicturesFolder(progress), progress)] {
            m_classes->reset();
            m_classes->merge(folder.classes);
            m_trainedFrom = m_classes->classes(); // Nothing of the user's is lost with them.
            m_form->setFlips(false);
            m_form->setEpochs(placePicturesEpochs);
            setLevel(Level::FromScratch);
            m_levels->setFocus(); // From Close, which Enter would press.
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
    m_trainedFrom = m_classes->classes();
    accept();
    m_training.start(*m_form->plan());
}

} // namespace vitrine
