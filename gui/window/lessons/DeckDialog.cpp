#include "gui/window/lessons/DeckDialog.h"
#include "gui/window/dialogs/ExportHeading.h"
#include "gui/window/widgets/Question.h"

#include <QFileDialog>
#include <QProgressBar>
#include <QSettings>

namespace vitrine {
namespace {
const QString allSlides = QStringLiteral("All that have layers");
}

DeckDialog::DeckDialog(Session& session, Deck deck, QWidget* parent, const std::function<void()>& toFigure)
    : QDialog(parent), m_session(session), m_deck(std::move(deck)),
      m_form(makeForm(makeExportHeading(this, true, toFigure))), m_progress(new QProgressBar)
{
    setWindowTitle("Export the lesson");
    setAttribute(Qt::WA_DeleteOnClose);
    m_progress->setTextVisible(false);
    m_progress->setRange(0, int(m_deck.lesson.slides.size()));
    QPushButton* cancel = makeButton("Cancel");
    connect(cancel, &QPushButton::clicked, this, &DeckDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &DeckDialog::askWhere);
    m_save->setDefault(true);
    m_form->setFixedWidth(500);
    QHBoxLayout* footer = makeRow({holding(makeColumn({m_status, m_progress}, 4, {0, 0, 12, 0})), cancel, m_save});
    footer->setStretch(0, 1);
    setLayout(makeColumn({m_form, m_problem, holding(footer)}, 16, {24, 20, 24, 16}));
    layout()->setSizeConstraint(QLayout::SetFixedSize);

    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) { setSaving(false, error.what(), true); });
    connect(&m_runner, &JobRunner::progressed, this, [this](qint64 done, qint64 total) {
        m_progress->setValue(int(done));
        m_status->setText(QString("Slide %1 of %2").arg(done + 1).arg(total));
    });
    refresh();
    setSaving(false, countText(qint64(m_deck.lesson.slides.size()), "slide", "slides"));
}

QWidget* DeckDialog::makeSlideChooser()
{
    auto* button = new DropButton("drop", [this](QMenu* menu) {
        std::vector<int>& chosen = m_deck.steppedSlides;
        addChoice(menu, allSlides, chosen.empty(), [&chosen, this] {
            chosen.clear();
            refresh();
        });
        for (const int index : slidesWithLayers(m_deck.lesson))
            addChoice(menu, QString("%1. ").arg(index + 1) + menuText(m_deck.lesson.slides[index].title.left(60)),
                      std::ranges::count(chosen, index) > 0, [&chosen, index, this] {
                          if (std::erase(chosen, index) == 0)
                              chosen.insert(std::ranges::lower_bound(chosen, index), index);
                          refresh();
                      });
    });
    button->setObjectName("steppedSlides");
    m_followers.emplace_back([=, this] {
        QStringList numbers;
        for (const int index : m_deck.steppedSlides)
            numbers << QString::number(index + 1);
        button->setLabel(numbers.isEmpty() ? allSlides : listText(numbers));
    });
    return button;
}

QWidget* DeckDialog::makeForm(QWidget* heading)
{
    QList<QWidget*> rows{heading};
    const auto addRow = [&](const QString& name, QWidget* input, const std::function<bool()>& applies = {}) {
        QLabel* label = makeLabel(name, 14, QFont::Normal, "muted");
        label->setFixedWidth(112);
        rows << holding(makeRow({label, input}, 0));
        if (applies)
            m_followers.emplace_back([=, row = rows.back()] { row->setVisible(applies()); });
    };
    const auto segments = [this](const QStringList& options, const std::function<void(int)>& choose) {
        auto* result = new Segments(options, [=, this](int i) {
            choose(i);
            refresh();
        });
        result->setCurrent(0);
        return result;
    };
    addRow("Format", segments({"PDF deck", "PowerPoint", "Web page", "Pictures"}, [this](int i) {
               m_format = std::array<std::optional<Format>, 4>{Format::Pdf, Format::Pptx, Format::Html, {}}[i];
           }));
    addRow("Size", segments({"16:9", "4:3"}, [this](int i) { m_deck.sheet.paper = Paper(i); }));
    addRow("Background", segments({"Light", "Dark"}, [this](int i) { m_deck.sheet.background = Background(i); }));
    addRow("Captions", segments({"Under each figure", "Left out"}, [this](int i) { m_deck.sheet.hasCaption = i == 0; }),
           [this] { return m_format != Format::Pdf || !m_deck.hasNotes; });
    addRow("My notes", segments({"Kept private", "Included"}, [this](int i) { m_deck.hasNotes = i == 1; }),
           [this] { return m_format.has_value(); });
    auto* ownPhotos = segments({"Mine only", "Students' own too"}, [this](int i) { m_deck.sheet.ownPhotos = i == 1; });
    m_deck.sheet.ownPhotos = m_deck.lesson.hasQuestions();
    ownPhotos->setCurrent(int(m_deck.sheet.ownPhotos));
    ownPhotos->setToolTip("The page then carries the model. ViT-Ti/16 stands in for one that is too large.");
    addRow("Photos", ownPhotos, [this] { return m_format == Format::Html; });
    const auto hasLayers = [this] { return m_format == Format::Pptx && !slidesWithLayers(m_deck.lesson).empty(); };
    addRow("Layers",
           segments({"As shown", "A slide each", "Animated"}, [this](int i) { m_deck.sheet.steps = LayerSteps(i); }),
           hasLayers);
    addRow("On slides", makeSlideChooser(), [=, this] { return hasLayers() && m_deck.sheet.steps != LayerSteps::Off; });
    return holding(makeColumn(rows, 10));
}

void DeckDialog::refresh()
{
    for (const auto& follow : m_followers)
        follow();
}

void DeckDialog::askWhere()
{
    const QDir last(QSettings().value("exportFolder", QDir::currentPath()).toString());
    if (m_format) {
        const QString suffix = std::ranges::find(formats(), *m_format, &FormatInfo::format)->suffix;
        QFileDialog dialog(this, "Export the lesson", last.filePath(m_deck.title + '.' + suffix), "*." + suffix);
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffix);
        if (dialog.exec() == QDialog::Accepted)
            save(dialog.selectedFiles()[0]);
        return;
    }
    const QString folder = QFileDialog::getExistingDirectory(this, "Where to save the pictures", last.path());
    if (!folder.isEmpty() &&
        (QDir(folder).entryList({"slide-*.png"}, QDir::Files).isEmpty() ||
         askUser(this, "Replace all the slides in that folder?", "They are lost then.", {"Keep them", "Replace"}) == 1))
        save(folder + '/');
}

void DeckDialog::save(const QString& output)
{
    if (const QStringList files = filesWithBurnedInText(m_deck.lesson);
        !files.isEmpty() && !consentsToBurnedInText(this, burnedInTextQuestion(files[0])))
        return;
    QSettings().setValue("exportFolder", QFileInfo(output).path());
    setSaving(true, {});
    Deck deck = m_deck;                            // Rows that are hidden keep their choice, but do not count.
    deck.replaces = deck.showsBurnedInText = true; // The user has been asked about both.
    deck.hasNotes &= m_format.has_value();
    deck.sheet.ownPhotos &= m_format == Format::Html;
    if (m_format != Format::Pptx)
        deck.sheet.steps = LayerSteps::Off;
    m_runner.start([=, this, &cache = m_session.cache()](const Progress& progress) {
        const Warnings warnings = exportDeck(deck, output, cache, progress);
        return [=, this] {
            m_session.messages().warn(warnings);
            accept();
            m_session.messages().notify("Saved " + output);
        };
    });
}

void DeckDialog::reject()
{
    if (!m_runner.isBusy()) {
        QDialog::reject();
        return;
    }
    m_runner.cancel();
    setSaving(false, "Cancelled.");
}

void DeckDialog::setSaving(bool saving, const QString& status, bool isError)
{
    m_progress->setValue(0);
    m_progress->setVisible(saving);
    m_form->setEnabled(!saving);
    m_save->setEnabled(!saving);
    if (!saving)
        m_save->setFocus(); // Enter would otherwise press the first format.
    m_status->setText(isError ? QString() : status);
    m_problem->setText(status);
    m_problem->setVisible(isError);
}

} // namespace vitrine
