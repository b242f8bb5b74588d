#include "gui/window/training/TrainingForm.h"

#include "gui/draw/Type.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/io/FileNames.h"
#include "gui/io/UserFolders.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QStyle>

namespace vitrine {
namespace {

/// 0 if the field is empty.
double numberIn(const QLineEdit* field, double highest, bool isWhole)
{
    const QString text = field->text().trimmed();
    if (text.isEmpty())
        return 0;
    const double number = isWhole ? text.toInt() : QString(text).replace(',', '.').toDouble();
    if (!(number > 0 && number <= highest))
        throw makeError(Error::Code::Usage, field->accessibleName(), QString("“%1” is not valid.").arg(text),
                        (isWhole ? "Give a whole number from 1 to " : "Give a number above 0, up to ") +
                            countText(qint64(highest)) + '.');
    return number;
}

/// `name`, with a number if the folder has something of that name.
QString unusedModelName(const QDir& folder, const QString& name)
{
    QString unused = name;
    for (int number = 2; folder.exists(unused); ++number)
        unused = name + ' ' + QString::number(number);
    return unused;
}

} // namespace

TrainingForm::TrainingForm()
    : m_folder(dataFolder() + "/models"),
      m_flipChoice(new Segments({"Off", "On"}, [this](int index) { setFlips(index == 1); }))
{
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(8);
    grid->setColumnMinimumWidth(1, 110);
    grid->setColumnStretch(2, 1);
    const auto addRow = [&](const QString& name, QWidget* control, const QString& note) {
        const int row = grid->rowCount();
        control->setAccessibleName(name);
        grid->addWidget(makeLabel(name), row, 0);
        grid->addWidget(control, row, 1, 1, note.isEmpty() ? 2 : 1);
        if (!note.isEmpty()) {
            control->setFixedWidth(110);
            grid->addWidget(makeLabel(note, 13, QFont::Normal, "muted"), row, 2);
        }
    };
    const auto addField = [&](const QString& name, const QString& note) {
        auto* field = new QLineEdit;
        field->setMaxLength(100);
        connect(field, &QLineEdit::textChanged, this, &TrainingForm::check);
        addRow(name, field, note);
        return field;
    };
    m_epochs = addField("Epochs", "How often it goes through all of the photos");
    m_batch = addField("Batch", "The photos of one step");
    m_rate = addField("Learning rate", "At its peak. If you give one, the head starts at zero");
    m_size = addField("Input size", "The side that photos are resized to, in pixels");
    addRow("Mirror photos", m_flipChoice, "Turn it on unless left and right decide the class");
    m_name = addField("Name", {});
    addRow("Save in", m_folderButton, {});
    m_flipChoice->setCurrent(0);
    m_folderButton->setChevron("folder2-open");
    m_folderButton->setLabel(QDir::toNativeSeparators(m_folder));
    connect(m_folderButton, &QPushButton::clicked, this, &TrainingForm::chooseFolder);

    m_summary->setObjectName("trainingEstimate");
    m_summary->setMinimumHeight(60);
    m_summary->setAlignment(Qt::AlignTop);
    setLayout(makeColumn({m_heading, m_summary, holding(grid), stretch}, 8, {24, 6, 24, 0}));
    connect(&m_runner, &JobRunner::failed, this,
            [this](const Error& error) { showSummary("This cannot be trained yet", error.what(), true); });
}

void TrainingForm::setTask(const std::vector<PhotoClass>& classes, const std::vector<PhotoClass>& validation,
                           const RunSpec& base, bool fromScratch)
{
    m_classes = classes;
    m_validation = validation;
    m_photoSettings = {.levels = base.levels, .bands = base.bands};
    m_base = fromScratch ? std::nullopt : std::optional(base);
    check();
}

void TrainingForm::setFlips(bool flips)
{
    m_flips = flips;
    m_flipChoice->setCurrent(flips ? 1 : 0);
    check();
}

void TrainingForm::setEpochs(int epochs)
{
    m_epochs->setText(QString::number(epochs));
}

void TrainingForm::chooseFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(this, "Where the model's folder is made", m_folder);
    if (folder.isEmpty())
        return;
    m_folder = folder;
    m_folderButton->setLabel(QDir::toNativeSeparators(m_folder));
    check();
}

TrainingPlan TrainingForm::typedPlan() const
{
    const QString name = m_name->text().trimmed().isEmpty() ? m_name->placeholderText() : m_name->text().trimmed();
    if (name.contains('/') || name.contains('\\') || name.startsWith('.'))
        throw makeError(Error::Code::Usage, "Name", "A name has no slash, and does not start with a dot.");
    TrainingPlan plan{
        .classes = m_classes, .validation = m_validation, .output = QDir(m_folder).filePath(storablePath(name))};
    if (QFileInfo::exists(plan.output))
        throw makeError(Error::Code::Usage, name, "The folder already has something of this name.", "Choose another.");
    plan.base = m_base.value_or(m_photoSettings);
    if (!m_base)
        plan.fromScratch = SmallVit();
    const int size = int(numberIn(m_size, 2048, true));
    plan.base.inputSize = {{size, size}};
    plan.epochs = int(numberIn(m_epochs, 10'000, true));
    plan.batch = int(numberIn(m_batch, 100'000, true));
    plan.learningRate = numberIn(m_rate, 1'000'000, false);
    plan.flips = m_flips;
    return plan;
}

void TrainingForm::check()
{
    m_runner.cancel();
    m_checked.reset();
    m_name->setPlaceholderText(
        unusedModelName(m_folder, m_base ? "Fine-tuned " + modelTitle(m_base->model).replace('/', '-') : "Small ViT"));
    try {
        m_runner.start([this, plan = typedPlan()](const Progress&) {
            return [=, this, estimate = estimateTraining(plan)] {
                m_checked = plan;
                showEstimate(estimate);
            };
        });
        emit planChanged();
    } catch (const Error& error) {
        showSummary("This cannot be trained yet", error.what(), true);
    }
}

void TrainingForm::showEstimate(const TrainingEstimate& estimate)
{
    m_epochs->setPlaceholderText(QString::number(estimate.plan.epochs));
    m_batch->setPlaceholderText(QString::number(estimate.plan.batch));
    m_rate->setPlaceholderText(QString::number(estimate.plan.learningRate));
    m_size->setPlaceholderText(QString::number(estimate.shape.inputSize.width));
    showSummary(
        "About " + durationText(estimate.seconds) + " on this computer",
        QString("%1 weights learn from %2 in %3, and are tested on %4 more. It takes %5 of memory, and up to %6 "
                "on disk with its %7.")
            .arg(countText(qint64(estimate.shape.parameters.total())),
                 countText(estimate.trainingPhotos, "photo", "photos"), countText(estimate.plan.steps, "step", "steps"),
                 countText(estimate.heldOutPhotos), sizeText(estimate.memoryBytes), sizeText(estimate.diskBytes),
                 countText(std::ssize(estimate.snapshotSteps), "snapshot", "snapshots")),
        false);
}

void TrainingForm::showSummary(const QString& heading, const QString& text, bool isError)
{
    m_heading->setText(heading);
    m_summary->setText(text);
    m_summary->setProperty("tone", isError ? "error" : "muted");
    m_summary->style()->polish(m_summary);
    emit planChanged();
}

} // namespace vitrine
