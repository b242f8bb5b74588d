#include "gui/window/teaching/TeachDialog.h"

#include "gui/draw/Type.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/scene/Text.h"
#include "gui/window/dialogs/AnswerForm.h"
#include "gui/window/state/Dropped.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/ResultPanel.h"
#include "gui/window/training/TrainingForm.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QProgressBar>
#include <QStackedWidget>
#include <QStyle>

namespace vitrine {
namespace {

DataSet classesInFolders(const QStringList& paths, const DataSetOptions& options, const Progress& progress)
{
    DataSet all;
    for (const QString& path : paths) {
        if (paths.size() == 1 && (looksLikeDataSet(path) || !visibleSubfolders(path).isEmpty())) {
            all = readDataSet(path, DataPurpose::Learning, options, progress);
            continue;
        }
        if (!QFileInfo(path).isDir())
            throw makeError(Error::Code::Read, {}, "A photo needs a class.",
                            "Drop it on one of the cards on the left.");
        const FoundPhotos found = findPhotos({path});
        all.chosen.classes.push_back({QDir(path).dirName(), found.photos});
        all.skipped += found.skipped;
    }
    if (all.chosen.classes.size() > maxTaughtClasses)
        checkTeachable(all.chosen.classes);
    return all;
}

} // namespace

TeachDialog::TeachDialog(Session& session, Training& training, QWidget* parent)
    : QDialog(parent), m_session(session), m_training(training), m_classes(new ClassList(m_thumbnails, m_clear)),
      m_pages(new QStackedWidget), m_resultPanel(new ResultPanel(m_thumbnails)), m_units(new QLineEdit("64")),
      m_progress(new QProgressBar)
{
    setWindowTitle("Teach your own classes");
    setAcceptDrops(true);
    layOut();

    connect(m_classes, &ClassList::changed, this, &TeachDialog::showResult);
    connect(m_classes, &ClassList::skipped, this, [this](qsizetype files) { showStatus(skippedText(files)); });
    connect(m_classes, &ClassList::folderDropped, this, [this](const QString& path) { addFolders({path}); });
    connect(
        m_classes, &ClassList::nameCut, this,
        [this] {
            showStatus(QString("A name holds %1 characters. The rest was left out.").arg(maxClassNameLength), true);
        },
        Qt::QueuedConnection);
    connect(m_resultPanel, &ResultPanel::photoChosen, this, &TeachDialog::use);
    connect(m_resultPanel, &ResultPanel::photoRejected, this, [this](const QString& path) {
        m_classes->removePhotos({path});
        teach();
    });
    connect(m_close, &QPushButton::clicked, this, &TeachDialog::reject);
    connect(m_save, &QPushButton::clicked, this, [this] {
        if (const QString path = askWhere(); !path.isEmpty())
            save(path);
    });
    connect(m_teach, &QPushButton::clicked, this, &TeachDialog::teach);
    connect(m_train, &QPushButton::clicked, this, &TeachDialog::train);
    connect(m_form, &TrainingForm::planChanged, this, [this] { m_train->setEnabled(!isBusy() && m_form->plan()); });
    connect(m_use, &QPushButton::clicked, this, [this] { use(); });
    connect(&m_runner, &JobRunner::progressed, this, [this](qint64 done, qint64 total) {
        m_progress->setRange(0, int(total));
        m_progress->setValue(int(done));
    });
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        showStatus(error.questions().empty() ? error.what() : QString::fromStdString(error.cause()), true);
        refresh();
        if (!error.questions().empty())
            ask(error);
    });
    m_classes->reset();
}

void TeachDialog::showEvent(QShowEvent* event)
{
    setLevel(m_level);
    QDialog::showEvent(event);
}

void TeachDialog::dragEnterEvent(QDragEnterEvent* event)
{
    if (!isBusy())
        acceptLocalFiles(event);
}

void TeachDialog::dropEvent(QDropEvent* event)
{
    acceptLocalFiles(event);
    addFolders(localFiles(*event->mimeData()));
}

void TeachDialog::reject()
{
    if (!isBusy()) {
        QDialog::reject();
        return;
    }
    m_runner.cancel();
    showStatus("Cancelled.");
    refresh();
}

void TeachDialog::chooseFolder()
{
    if (const QString path = QFileDialog::getExistingDirectory(this, "A folder with one subfolder a class");
        !path.isEmpty())
        addFolders({path});
}

void TeachDialog::ask(const Error& error)
{
    const auto use = [=, this](const Answers& answers) {
        if (answers.contains("split") || answers.contains("label-column")) {
            addFolders(m_lastFolders, {answers.value("split", m_lastOptions.split),
                                       answers.value("label-column", m_lastOptions.labelColumn)});
            return;
        }
        m_session.answer(m_session.scene(), QString::fromStdString(error.subject()), answers);
        showResult();
        if (m_level == Level::NewHead)
            teach();
    };
    (new AnswerForm(error, use, this))->open();
}

void TeachDialog::addFolders(const QStringList& paths, const DataSetOptions& options)
{
    m_lastFolders = paths;
    m_lastOptions = options;
    work("Looking for photos…", [=, this](const Progress& progress) {
        return [this, data = classesInFolders(paths, options, progress)] {
            m_dataSets.push_back(data);
            m_classes->merge(data.chosen.classes);
            showStatus(data.note());
            m_teach->setFocus();
        };
    });
}

void TeachDialog::useFolder(const QString& path, const DataSetOptions& options)
{
    if (isBusy())
        return;
    m_classes->reset();
    addFolders({path}, options);
}

void TeachDialog::teach()
{
    const int units = hiddenUnits();
    if (m_isMlp && (units < 1 || units > maxHiddenUnits)) {
        showStatus(QString("An MLP head has from 1 to %1 units.").arg(countText(maxHiddenUnits)), true);
        return;
    }
    const RunSpec spec = taughtRun();
    if (m_session.missingModel() == spec.model) {
        showStatus(modelTitle(spec.model) + " has not been downloaded. Close this, download it, and come back: "
                                            "your classes will wait.",
                   true);
        return;
    }
    work("The model is looking at each photo…", [=, this, classes = m_classes->classes()](const Progress& progress) {
        CacheAccess access(m_session.cache(), progress);
        QStringList failures;
        QStringList unreadable;
        const auto seen = std::make_shared<SeenClasses>(seeClasses(access, spec, classes, [&](const Error& error) {
            unreadable << QString::fromStdString(error.subject());
            failures << photoTitle(unreadable.back());
        }));
        return [=, this, warnings = access.warnings()] {
            m_session.messages().warn(warnings);
            work("Fitting and testing the head…", [=, this](const Progress& fitting) {
                const auto result = std::make_shared<TeachingResult>(learnClasses(std::move(*seen), units, fitting));
                return [=, this] {
                    m_classes->removePhotos(unreadable);
                    m_result = result;
                    m_taughtOn = spec;
                    m_taughtFrom = m_classes->classes();
                    m_savedPath.clear();
                    m_resultPanel->setResult(result);
                    showResult();
                    m_use->setFocus();
                    if (!failures.isEmpty())
                        showStatus("Left out " + countText(failures.size(), "unreadable photo", "unreadable photos") +
                                       ": " + listText(failures) + '.',
                                   true);
                };
            });
        };
    });
}

void TeachDialog::work(const QString& doing, const JobRunner::Job& job)
{
    m_runner.start(job);
    m_progress->setRange(0, 1);
    m_progress->setValue(0);
    m_close->setFocus();
    showStatus(doing);
    refresh();
}

int TeachDialog::hiddenUnits() const
{
    return m_isMlp ? m_units->text().toInt() : 0;
}

void TeachDialog::showResult()
{
    const RunSpec& run = m_session.scene().run;
    m_showsResult = m_level == Level::NewHead && m_result && m_taughtFrom == m_classes->classes() &&
                    m_isMlp == (m_result->classes.head.hiddenUnits() > 0) &&
                    hiddenUnits() == m_result->classes.head.hiddenUnits() && m_taughtOn.model == run.model &&
                    taughtSettingsOf(run) == m_result->classes.settings;
    planTraining();
    showStatus({});
    refresh();
}

void TeachDialog::showStatus(const QString& text, bool isError)
{
    m_status->setText(text.size() > 300 ? text.left(150) + "…" + text.right(150) : text);
    m_status->setProperty("tone", isError ? "error" : "muted");
    m_status->style()->polish(m_status);
}

void TeachDialog::refresh()
{
    for (QWidget* part : QList<QWidget*>{m_levels, m_classesPane, m_headPane, m_pages, m_teach})
        part->setEnabled(!isBusy());
    const std::vector<PhotoClass> classes = m_classes->classes();
    const qsizetype photos = photoTotal(classes);
    m_ready->setText(countText(photos, "photo", "photos") + " in " +
                     countText(std::ssize(classes), "class", "classes"));
    const bool trains = m_level != Level::NewHead;
    const bool isReady = classes.size() > 1 && photos > 1;
    m_pages->setCurrentIndex(m_showsResult ? 2 : !isReady ? 0 : trains ? m_pages->indexOf(m_form) : 1);
    m_headPane->setVisible(!trains);
    m_train->setVisible(trains);
    m_train->setEnabled(!isBusy() && m_form->plan());
    m_units->parentWidget()->setVisible(m_isMlp);
    m_progress->setVisible(isBusy());
    m_close->setText(isBusy() ? "Cancel" : "Close");
    m_teach->setVisible(!m_showsResult && !trains);
    m_undo->setEnabled(m_classes->canUndo());
    m_save->setVisible(m_showsResult && !isBusy());
    m_use->setVisible(m_showsResult && !isBusy());
}

} // namespace vitrine
