// How a TeachDialog's classes are saved and put to use, and kept from being lost.

#include "gui/engine/teaching/Teacher.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/TeachDialog.h"
#include "gui/window/teaching/Teaching.h"
#include "gui/window/widgets/Question.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QFileDialog>

namespace vitrine {
namespace {

/// Classes that were not saved get a file too, so that a command or a lesson can name them.
QString newClassesPath()
{
    const QDir folder(dataFolder() + "/classes/" + QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmmss-zzz"));
    folder.mkpath(".");
    return folder.filePath("My classes" + classesSuffix);
}

} // namespace

QString TeachDialog::askWhere()
{
    QFileDialog chooser(isVisible() ? this : parentWidget(), "Save the classes", "My classes" + classesSuffix,
                        "Taught classes (*" + classesSuffix + ')');
    chooser.setAcceptMode(QFileDialog::AcceptSave);
    chooser.setDefaultSuffix(classesSuffix);
    return chooser.exec() == Accepted ? chooser.selectedFiles().value(0) : QString();
}

void TeachDialog::save(const QString& path, const std::function<void()>& then)
{
    work("Saving…", [=, this, result = m_result](const Progress&) {
        writeFile(path, classesBytes(result->classes));
        return [=, this] {
            m_savedPath = path;
            showStatus("Saved " + QFileInfo(path).fileName() + '.');
            refresh();
            if (then)
                then();
            else if (path == m_session.scene().run.classes)
                useClasses(m_session, m_taughtOn.model, path, result->classes.settings);
        };
    });
}

bool TeachDialog::hasUnsavedResult() const
{
    return m_result && !QFileInfo::exists(m_savedPath);
}

void TeachDialog::use(const QString& photo)
{
    const auto show = [=, this] {
        useClasses(m_session, m_taughtOn.model, m_savedPath, m_result->classes.settings);
        showStatus({});
        accept();
        if (photo.isEmpty())
            return;
        if (m_session.page() == Page::Folder)
            m_session.setPage(Page::Explain);
        m_session.editOpening([&](Scene& scene) { scene.run.photo.name = photo; });
    };
    hasUnsavedResult() ? save(newClassesPath(), show) : show();
}

bool TeachDialog::mayQuit()
{
    const std::vector<PhotoClass> classes = m_classes->classes();
    if (photoTotal(classes) > 0 && classes != m_trainedFrom && (!m_result || classes != m_taughtFrom)) {
        const int answer = askUser(parentWidget(), "Quit without teaching your classes?",
                                   "The classes and photos that you gathered are forgotten otherwise.",
                                   {"Back to the classes", "Quit"});
        if (answer == 0)
            open();
        if (answer != 1)
            return false;
    }
    if (!hasUnsavedResult())
        return true;
    const int answer = askUser(parentWidget(), "Save the classes that you taught?", "They are lost otherwise.",
                               {"Save…", "Don't save"});
    const QString path = answer == 0 ? askWhere() : QString();
    if (path.isEmpty())
        return answer == 1;
    save(path, [] {});
    while (isBusy())
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
    if (hasUnsavedResult())
        m_session.messages().report({Error::Code::Write, "The classes were not saved", m_status->text().toStdString()});
    return !hasUnsavedResult();
}

void TeachDialog::keepForNextStart()
{
    if (!hasUnsavedResult())
        return;
    try {
        const QString path = newClassesPath();
        writeFile(path, classesBytes(m_result->classes));
        m_savedPath = path;
        m_session.preferences().noteRecent(path);
    } catch (const Error& error) {
        m_session.messages().report(error);
    }
}

} // namespace vitrine
