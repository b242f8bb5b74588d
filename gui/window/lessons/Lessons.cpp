#include "gui/window/lessons/Lessons.h"

#include "gui/engine/lessons/LessonFile.h"
#include "gui/export/Outputs.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"
#include "gui/window/widgets/Question.h"
#include "gui/window/widgets/Widgets.h"

#include <QDir>
#include <QFileDialog>
#include <QInputDialog>
#include <QRegularExpression>

namespace vitrine {

Lessons::Lessons(Session& session, RenderLoop& renderLoop, const Actions& actions, QWidget* window)
    : m_session(session), m_window(window), m_prefetcher(session, renderLoop, m_editor),
      m_presentation(session, m_editor, m_prefetcher, actions, window)
{
    connect(&m_editor, &LessonEditor::failed, &session.messages(), &Messages::report);
    connect(&m_editor, &LessonEditor::changed, this, [this] {
        const Slide* slide = m_editor.slide();
        if (!slide || slide->scene.kind() == SceneKind::Text)
            m_session.setSlideTitle(slide ? slide->title : QString());
        emit changed();
    });
    connect(&m_editor, &LessonEditor::currentReplaced, this, [this] {
        if (showsPanel() || isReading())
            m_prefetcher.show(m_editor.current());
        else
            m_prefetcher.setShown(std::nullopt);
    });
    connect(&m_prefetcher, &SlidePrefetcher::changed, this,
            [this, last = std::pair(SlidePrefetcher::Change::None, false)]() mutable {
                if (const std::pair now(m_prefetcher.change(), m_prefetcher.lacksModel());
                    std::exchange(last, now) != now)
                    emit changed();
            });
    connect(&m_prefetcher, &SlidePrefetcher::shown, this, &Lessons::changed);
    connect(&m_presentation, &Presentation::changed, this, [this] { setPanel(m_panel); });
    connect(&m_presentation, &Presentation::ending, this, [this] {
        m_isCovered = std::ranges::any_of(m_editor.lesson().slides,
                                          [](const Slide& slide) {
                                              return !slide.notes.isEmpty() || slide.hidden != HiddenPart::None;
                                          }) ||
                      m_prefetcher.hidden() != HiddenPart::None;
    });
    connect(&m_jobs, &JobQueue::failed, &session.messages(), &Messages::report);
    connect(&m_jobs, &JobQueue::changed, this, [this] {
        if (!m_jobs.isBusy())
            m_isSaving = m_isCapturing = false;
        emit changed();
    });
}

void Lessons::setPanel(Panel panel)
{
    m_panel = panel;
    m_prefetcher.setWantsThumbnails(showsPanel());
    emit changed();
}

bool Lessons::attempt(const std::function<void()>& work)
{
    try {
        work();
        return true;
    } catch (const std::exception&) {
        m_session.messages().report(currentError());
        return false;
    }
}

bool Lessons::hasUnsavedWork() const
{
    return m_editor.isModified() || (m_editor.count() > 0 && m_editor.file().isEmpty()) ||
           (showsPanel() && m_prefetcher.change() == SlidePrefetcher::Change::Settings);
}

void Lessons::open(const Lesson& lesson, const QString& path)
{
    if (!maySetAside())
        return;
    // maySetAside() may just have saved to this same file, so it is read again.
    if (!attempt([&] { m_editor.load(path == m_editor.file() ? readLesson(path) : lesson, path); }))
        return;
    m_isCovered = false;
    setPanel(shippedLessons().contains(path) || m_editor.lesson().hasQuestions() ? Panel::Reader : Panel::Slides);
    m_prefetcher.show(0);
}

void Lessons::close()
{
    m_editor.load({}, {});
    m_prefetcher.setShown(std::nullopt);
}

void Lessons::keepForNextStart()
{
    waitForSlides();
    if (showsPanel() && m_prefetcher.change() == SlidePrefetcher::Change::Settings) // The slide itself stays as it is.
        addSlide();
    m_jobs.finish();
    m_editor.flushDraft();
}

bool Lessons::maySetAside()
{
    if (!m_jobs.finish() || !mayLeaveSlide())
        return false;
    if (!m_editor.isModified())
        return true;
    const int answer = askUser(m_window, QString("Save the changes to “%1”?").arg(m_editor.title()),
                               "They are lost otherwise.", {"Save", "Don't save"});
    return answer == 1 || (answer == 0 && save() && m_jobs.finish());
}

bool Lessons::save()
{
    m_jobs.finish(); // An earlier save would look like another program's change.
    if (m_editor.file().isEmpty())
        return saveAs();
    if (!m_editor.isFileChanged())
        return saveTo(m_editor.file());
    const int answer =
        askUser(m_window, QString("The file of “%1” has changed since you opened it.").arg(m_editor.title()),
                "Replacing it loses those changes.", {"Save as…", "Replace it"});
    return answer == 0 ? saveAs() : answer == 1 && saveTo(m_editor.file());
}

bool Lessons::saveAs()
{
    const QString path = askWhereToSave(m_editor.title());
    return !path.isEmpty() && saveTo(path);
}

bool Lessons::saveViewAsLesson()
{
    const QString path = askWhereToSave(m_editor.title());
    return !path.isEmpty() && addSlide() && m_jobs.finish() && saveTo(path);
}

QString Lessons::askWhereToSave(const QString& title)
{
    QFileDialog dialog(m_window, "Save the lesson", QDir(lastFolder()).filePath(title + lessonSuffix),
                       "Lessons (*" + lessonSuffix + ')');
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(lessonSuffix);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    // Qt takes "Week 1.2" to have an extension.
    const QString chosen = dialog.selectedFiles()[0];
    const bool isComplete = chosen.endsWith(lessonSuffix, Qt::CaseInsensitive);
    QString path = isComplete ? chosen : chosen + lessonSuffix;
    if (isComplete || !QFileInfo::exists(path))
        return path;
    const int answer = askUser(m_window, QString("“%1” exists already.").arg(QFileInfo(path).fileName()),
                               "Replacing it loses its slides.", {"Save as…", "Replace it"});
    return answer == 0 ? askWhereToSave(title) : answer == 1 ? path : QString();
}

bool Lessons::mayPassOnPhotos()
{
    for (const QString& key : filesWithBurnedInText(m_editor.lesson())) {
        if (!m_agreedPhotos.contains(key) && !consentsToBurnedInText(m_window, burnedInTextQuestion(key)))
            return false;
        m_agreedPhotos << key;
    }
    return true;
}

void Lessons::saveForStudents()
{
    if (mayWriteLesson())
        saveCopy(m_editor.title() + " for students", withoutNotes, ", without notes");
}

void Lessons::handIn()
{
    if (!mayLeaveSlide())
        return;
    const QString name = QInputDialog::getText(m_window, "Hand in", "Your name:").simplified().left(maximumStudentName);
    if (!name.isEmpty())
        saveCopy(
            QString(m_editor.title() + ", " + name).replace(QRegularExpression(R"([/\\:])"), " "),
            [name](const Lesson& lesson) { return handInOf(lesson, name); }, ". Give that file to your teacher");
}

void Lessons::saveCopy(const QString& title, const std::function<Lesson(const Lesson&)>& change, const QString& done)
{
    const QString path = mayPassOnPhotos() ? askWhereToSave(title) : QString();
    if (path.isEmpty())
        return;
    m_jobs.add([=, this] {
        return [=, this, lesson = change(m_editor.lesson()), own = m_editor.file()](const Progress&) {
            planOutputs({own}, path); // The copy must not take the place of the whole lesson.
            writeFile(path, encodeLesson(lesson));
            return [=, this] { m_session.messages().notify("Saved " + path + done); };
        };
    });
}

bool Lessons::saveTo(const QString& path)
{
    if (!mayPassOnPhotos())
        return false;
    m_isSaving = true;
    m_jobs.add([=, this] {
        return [=, this, job = m_editor.saveJob(path)](const Progress& progress) {
            return [=, this, noteSaved = job(progress)] {
                noteSaved();
                m_session.preferences().noteRecent(path);
                m_session.messages().notify("Saved " + path);
            };
        };
    });
    return true;
}

QString Lessons::lastFolder() const
{
    for (const QString& path : QStringList{m_editor.file()} + m_session.preferences().recentFiles())
        if (path.endsWith(lessonSuffix))
            return QFileInfo(path).path();
    return QDir::homePath();
}

QWidget* Lessons::makeRecoveryOffer()
{
    QLabel* text = makeParagraph({});
    QPushButton* restore = makeButton("Restore", "main");
    QPushButton* discard = makeButton("Discard");
    QPushButton* later = makeButton({}, "tool", "x-lg");
    later->setAccessibleName("Ask again next time");
    later->setToolTip(later->accessibleName());
    auto* frame = new QFrame;
    frame->setObjectName("offer");
    QHBoxLayout* row = makeRow({text, restore, discard, later}, 8, {14, 6, 6, 6});
    row->setStretchFactor(text, 1);
    frame->setLayout(row);
    QWidget* offer = holding(makeColumn({frame}, 0, {24, 12, 24, 0}));

    const auto offerNext = [=, this] {
        m_offered = Draft::abandoned();
        if (!m_offered) {
            offer->hide();
            return;
        }
        const QString path = m_offered->origin().path;
        text->setText(path.isEmpty()
                          ? "Vitrine stopped before a new lesson was saved."
                          : QString("Vitrine stopped before the changes to “%1” were saved.").arg(lessonTitle(path)));
    };
    connect(restore, &QPushButton::clicked, this, [=, this] {
        if (!maySetAside() || !attempt([&] { m_editor.restore(m_offered); }))
            return;
        setPanel(Panel::Slides);
        m_prefetcher.show(0);
        offerNext();
    });
    connect(discard, &QPushButton::clicked, this, [=, this] {
        m_offered->clear();
        offerNext();
    });
    connect(later, &QPushButton::clicked, this, [=, this] {
        m_offered.reset();
        offer->hide();
    });
    offerNext();
    return offer;
}

} // namespace vitrine
