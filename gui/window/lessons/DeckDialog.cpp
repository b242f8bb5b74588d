#include "gui/window/lessons/DeckDialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressBar>
#include <QSettings>

namespace vitrine {

DeckDialog::DeckDialog(Session& session, Deck deck, QWidget* parent)
    : QDialog(parent), m_session(session), m_deck(std::move(deck)), m_form(makeForm()), m_progress(new QProgressBar)
{
    setWindowTitle("Export the lesson");
    setAttribute(Qt::WA_DeleteOnClose);
    m_progress->setTextVisible(false);
    m_progress->setRange(0, int(m_deck.lesson.slides.size()));
    QPushButton* cancel = makeButton("Cancel");
    connect(cancel, &QPushButton::clicked, this, &DeckDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &DeckDialog::askWhere);
    m_save->setDefault(true);
    m_form->setFixedWidth(440);
    QHBoxLayout* footer = makeRow({holding(makeColumn({m_status, m_progress}, 4, {0, 0, 12, 0})), cancel, m_save});
    footer->setStretch(0, 1);
    setLayout(makeColumn({makeLabel("Export the lesson", 20, QFont::DemiBold), m_form, m_problem, holding(footer)}, 16,
                         {24, 20, 24, 16}));
    layout()->setSizeConstraint(QLayout::SetFixedSize);

    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) { setSaving(false, error.what(), true); });
    connect(&m_runner, &JobRunner::progressed, this, [this](qint64 done, qint64 total) {
        m_progress->setValue(int(done));
        m_status->setText(QString("Slide %1 of %2").arg(done + 1).arg(total));
    });
    setSaving(false, countText(qint64(m_deck.lesson.slides.size()), "slide", "slides"));
}

QWidget* DeckDialog::makeForm()
{
    QList<QWidget*> rows;
    const auto addRow = [&](const QString& name, const QStringList& options, const std::function<void(int)>& chosen) {
        QLabel* label = makeLabel(name, 14, QFont::Normal, "muted");
        label->setFixedWidth(112);
        auto* segments = new Segments(options, chosen);
        segments->setCurrent(0);
        rows << holding(makeRow({label, segments}, 0));
        return segments;
    };
    addRow("Size", {"16:9", "4:3"}, [this](int i) { m_deck.sheet.paper = Paper(i); });
    addRow("Background", {"Light", "Dark"}, [this](int i) { m_deck.sheet.background = Background(i); });
    Segments* words = addRow("Under a figure", {"Its caption", "Nothing", "My notes"}, [this](int i) {
        m_deck.sheet.hasCaption = i != 1;
        m_deck.hasNotes = i == 2;
    });
    addRow("Format", {"PDF deck", "Folder of pictures"}, [=, this](int i) {
        m_isPdf = i == 0;
        words->findChildren<QPushButton*>().back()->setEnabled(m_isPdf);
        if (!m_isPdf && std::exchange(m_deck.hasNotes, false))
            words->setCurrent(0);
    });
    rows.move(rows.size() - 1, 0);
    return holding(makeColumn(rows, 10));
}

void DeckDialog::askWhere()
{
    const QDir last(QSettings().value("exportFolder", QDir::currentPath()).toString());
    if (m_isPdf) {
        QFileDialog dialog(this, "Save the deck", last.filePath(m_deck.title + ".pdf"), "PDF deck (*.pdf)");
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("pdf");
        if (dialog.exec() == QDialog::Accepted)
            save(dialog.selectedFiles()[0]);
        return;
    }
    const QString folder = QFileDialog::getExistingDirectory(this, "Where to save the pictures", last.path());
    if (!folder.isEmpty() &&
        (QDir(folder).entryList({"slide-*.png"}, QDir::Files).isEmpty() ||
         QMessageBox::question(this, "Export", "That folder holds slides. Replace those of the same name?") ==
             QMessageBox::Yes))
        save(folder + '/');
}

void DeckDialog::save(const QString& output)
{
    QSettings().setValue("exportFolder", QFileInfo(output).path());
    setSaving(true, {});
    m_runner.start([=, this, deck = m_deck, &cache = m_session.cache()](const Progress& progress) {
        const Warnings warnings = exportDeck(deck, output, cache, progress);
        return [=, this] {
            emit m_session.warned(warnings);
            accept();
            emit m_session.notice("Saved " + output);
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
    m_status->setText(isError ? QString() : status);
    m_problem->setText(status);
    m_problem->setVisible(isError);
}

} // namespace vitrine
