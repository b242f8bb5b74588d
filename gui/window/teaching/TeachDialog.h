#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/teaching/DataSet.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/window/state/Session.h"
#include "gui/window/teaching/Thumbnails.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

class QLineEdit;
class QProgressBar;
class QStackedWidget;

namespace vitrine {

class ClassList;
class ResultPanel;
class Training;
class TrainingForm;

/// Gathers classes of photos. It fits a new head to them and shows how well that went, or starts a training run.
/// Closing it only hides it, so that the classes and the model's features of their photos are still there next time.
class TeachDialog : public QDialog {
    Q_OBJECT
public:
    TeachDialog(Session& session, Training& training, QWidget* parent);

    /// The classes of one data set; or each folder as a class.
    void addFolders(const QStringList& paths, const DataSetOptions& options = {});
    /// The classes of one data set, in place of any others, which can be brought back.
    void useFolder(const QString& path, const DataSetOptions& options);
    /// Puts the built-in task in place of the classes, after asking about any that the user gathered.
    void usePlacePictures();
    /// Saves the classes in the background.
    void save(const QString& path, const std::function<void()>& then = {});
    /// Asks about classes that quitting would lose. False if the user would rather stay.
    bool mayQuit();
    /// Asks nothing: classes that were taught and not saved go to the data folder, and among the recent files.
    void keepForNextStart();
    bool isBusy() const { return m_runner.isBusy(); }

    /// Stops the work, if there is any, instead of closing.
    void reject() override;

protected:
    void showEvent(QShowEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum class Level { NewHead, FineTune, FromScratch };

    void layOut();
    void chooseFolder();
    void ask(const Error& error);
    void teach();
    void work(const QString& doing, const JobRunner::Job& job);
    /// Shows the last result if it belongs to the classes, the head and the model as they are now.
    void showResult();
    QString askWhere();
    void use(const QString& photo = {});
    bool hasUnsavedResult() const;
    void showStatus(const QString& text, bool isError = false);
    void refresh();
    int hiddenUnits() const;
    /// The scene's, with the finished weights in place of a snapshot.
    RunSpec taughtRun() const;
    void setLevel(Level level);
    void planTraining();
    void train();

    Session& m_session;
    Training& m_training;
    Thumbnails m_thumbnails;
    std::shared_ptr<const TeachingResult> m_result; ///< The last, which outlives a change that may be undone.
    std::vector<DataSet> m_dataSets; ///< All that were read, since a zip's photos last only as long as its DataSet.
    QStringList m_lastFolders;
    DataSetOptions m_lastOptions;
    RunSpec m_taughtOn;
    std::vector<PhotoClass> m_taughtFrom;
    bool m_showsResult = false;
    QString m_savedPath;
    bool m_isMlp = false;
    Level m_level = Level::NewHead;
    std::vector<PhotoClass> m_trainedFrom;
    std::vector<PhotoClass> m_placeClasses; ///< The built-in task has these, once it has been used.

    QLabel* m_subtitle = makeLabel({}, 14, QFont::Normal, "muted");
    Segments* m_levels = nullptr;
    QPushButton* m_undo = makeButton({}, "tool", "arrow-counterclockwise");
    QPushButton* m_clear = makeButton({}, "tool", "trash3");
    ClassList* m_classes;
    QWidget* m_classesPane = nullptr;
    QStackedWidget* m_pages;
    QLabel* m_ready = makeLabel({}, 18, QFont::DemiBold);
    ResultPanel* m_resultPanel;
    TrainingForm* m_form = nullptr;
    QWidget* m_headPane = nullptr;
    QLineEdit* m_units;
    QProgressBar* m_progress;
    QLabel* m_status = makeParagraph({}, 13, "muted");
    QPushButton* m_close = makeButton("Close");
    QPushButton* m_save = makeButton("Save…");
    QPushButton* m_teach = makeButton("Teach", "main");
    QPushButton* m_train = makeButton("Train", "main");
    QPushButton* m_use = makeButton("Use these classes", "main");
    JobRunner m_runner;
};

} // namespace vitrine
