#include "gui/window/panels/WordsPanel.h"

#include "gui/engine/models/Words.h"
#include "gui/scene/Text.h"
#include "gui/scene/WordText.h"
#include "gui/window/panels/Controls.h"
#include "gui/window/panels/PanelParts.h"
#include "gui/window/panels/WordRow.h"
#include "gui/window/state/WordEdits.h"
#include "gui/window/widgets/Widgets.h"

#include <QApplication>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStyle>

#include <QTimer>
#include <limits>

namespace vitrine {
namespace {

QLineEdit* makeWordField(const QString& name)
{
    auto* field = new QLineEdit;
    field->setFont(typeface(14));
    field->setAccessibleName(name);
    field->setMaxLength(std::numeric_limits<int>::max()); // Qt's own limit would cut a long pasted list in silence.
    return field;
}

void fillWordsMenu(QMenu* menu, Session& session)
{
    const RunSpec& run = session.scene().run;
    const auto useFile = [&session](const QString& file) {
        session.edit([&](Scene& scene) {
            scene.run.words.clear();
            scene.run.labels = file;
            scene.figure.classNames.clear();
            scene.figure.classIndices.clear();
        });
    };
    addChoice(menu, "Words that suit the photo", run.words.isEmpty() && run.labels.isEmpty(), [=] { useFile({}); });
    addChoice(menu, "Words from a file…", !run.labels.isEmpty(), [=, &session] {
        const QString file = QFileDialog::getOpenFileName(QApplication::activeWindow(), "Words, one a line");
        if (file.isEmpty())
            return;
        session.cache().reload(file);
        useFile(file);
    });
    menu->addSeparator();
    for (const QString& prompt : QStringList{RunSpec().prompt, "{}", "A drawing of {}.", "A photo without {}."})
        addChoice(menu, "Prompt:  " + prompt, prompt == run.prompt,
                  [=, &session] { session.edit([&](Scene& scene) { scene.run.prompt = prompt; }); });
}

/// In the field, a bar parts the prompts of an ensemble.
QString promptsOnOneLine(const Session& session)
{
    return QString(session.scene().run.prompt).replace('\n', " | ");
}

/// SigLIP was trained to judge each word by itself.
bool showsSigmoids(const Run& run)
{
    return run.shape().judgesWordsSingly && run.shape().scoring == Scoring::Softmax;
}

} // namespace

WordsPanel::WordsPanel(Session& session)
    : m_session(session), m_field(makeWordField("Add words")), m_prompt(makeWordField("Prompt")),
      m_note(makeParagraph({}, 13, "muted"))
{
    setObjectName("words");
    auto* choices = new DropButton("quiet", [this](QMenu* menu) {
        fillWordsMenu(menu, m_session);
        connect(menu->addAction("Write a prompt…"), &QAction::triggered, this, [this] {
            m_showsPrompt = true;
            m_promptRow->show();
            m_prompt->setFocus();
        });
    });
    choices->setObjectName("wordOptions");
    choices->setLabel("Options");
    choices->setFont(typeface(13));
    QWidget* heading = holding(makeRow({makeLabel("Your words", 14, QFont::DemiBold), stretch, choices}));
    heading->setFixedHeight(24);

    QList<QWidget*> rows;
    for (int i = 0; i < mostRows; ++i) {
        WordRow* row = m_rows.emplace_back(new WordRow);
        connect(row, &WordRow::chosen, this,
                [=, this](int slot) { m_session.chooseClass(slot, row->content().classIndex); });
        connect(row, &WordRow::editAsked, this, [=, this] { startEditing(row->content().word); });
        connect(row, &WordRow::removalAsked, this,
                [=, this] { attempt([&] { removeWord(m_session, row->content().word); }); });
        rows << row;
    }
    rows << stretch;

    m_note->setObjectName("wordsNote");
    m_field->setObjectName("addWords");
    m_field->setPlaceholderText("Add words, with commas between");
    m_prompt->setToolTip("The sentence that the model reads. Each word takes the place of {}.");
    m_prompt->setFont(typeface(13));
    connect(m_field, &QLineEdit::returnPressed, this, &WordsPanel::takeTyped);
    connect(m_prompt, &QLineEdit::editingFinished, this, &WordsPanel::takePrompt);
    for (QLineEdit* field : {m_field, m_prompt}) {
        field->installEventFilter(this);
        connect(field, &QLineEdit::textEdited, this, [this] { showNote(); });
    }

    m_promptRow = makeLabelledRow("Prompt", m_prompt, 58);
    setLayout(makeColumn(
        {heading, m_field, new Shrinkable(holding(makeColumn(rows, 0)), 4 * WordRow::rowHeight), m_note, m_promptRow},
        6, {panelMargin, 12, panelMargin - 1, 12}));
    connect(&session, &Session::renderedChanged, this, &WordsPanel::refresh);
    connect(&session, &Session::sceneChanged, this, [this] {
        if (isVisible() && m_note->property("tone") != "error")
            showNote();
    });
}

void WordsPanel::refresh()
{
    const RenderedFigure& rendered = m_session.rendered();
    const auto run = rendered.run;
    if (!run)
        return;
    const bool isAside = !run->model->words && !run->spec.words.isEmpty() && !m_session.scene().compares();
    if (isAside && !m_wereAside)
        m_session.messages().notify(run->model->checkpoint
                                        ? "Your taught classes take the place of your words"
                                        : run->model->title + " has no text encoder, so your words are not used");
    m_wereAside = isAside;
    if (!run->model->words)
        return;

    const FigureSpec& figure = m_session.scene().figure;
    const bool showsTwo = (rendered.view->info().comparesTwo && figure.methods.size() < 2) || figure.classCount() > 1;
    std::vector<int> lettered = rendered.at.classes;
    lettered.resize(namesClass(*rendered.view, figure) ? std::min<std::size_t>(lettered.size(), showsTwo ? 2 : 1) : 0);
    // A word that was just typed keeps its row, however unlikely it is.
    std::vector<int> order = run->classOrder();
    std::vector<float> scores = run->scores;
    for (std::size_t place = 0; place < run->smoothed.size(); ++place) { // Scores are smoothed while the picture moves.
        const Prediction& steady = run->smoothed[place];
        std::iter_swap(order.begin() + std::ptrdiff_t(place), std::ranges::find(order, steady.index));
        scores[steady.index] = steady.score;
    }
    for (auto last = std::ssize(order) - 1; last >= 0 && std::ssize(order) > mostRows; --last)
        if (std::ranges::count(rendered.at.classes, order[last]) == 0)
            order.erase(order.begin() + last);

    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        m_rows[i]->setVisible(i < order.size());
        if (i >= order.size())
            continue;
        const int index = order[i];
        const auto letter = std::ranges::find(lettered, index);
        m_rows[i]->setContent(
            {index, run->labels->full[index], classScoreText(scores[index], run->shape().scoring),
             run->isRaw() ? std::nullopt : std::optional<double>(scores[index]),
             showsSigmoids(*run) ? probabilityText(scoresOf({run->logits[index]}, Scoring::Sigmoid)[0]) : QString(),
             letter == lettered.end()     ? ""
             : letter == lettered.begin() ? "A"
                                          : "B",
             i == 0 && !run->isRaw()});
    }
    m_promptRow->setVisible(m_showsPrompt |= run->spec.prompt != RunSpec().prompt);
    if (!m_prompt->isModified() && m_prompt->text() != promptsOnOneLine(m_session)) {
        m_prompt->setText(promptsOnOneLine(m_session));
        m_prompt->setCursorPosition(0);
    }
    if (m_note->property("tone") != "error")
        showNote();
}

bool WordsPanel::isEncodingMany() const
{
    const RunSpec& asked = m_session.scene().run;
    const Run& shown = *m_session.rendered().run;
    const auto added = asked.words.size() - (asked.prompt == shown.spec.prompt ? shown.shape().classes : 0);
    const bool hasNewFile = asked.labels != shown.spec.labels || asked.prompt != shown.spec.prompt;
    return added > mostRows || (!asked.labels.isEmpty() && hasNewFile);
}

void WordsPanel::showNote(const QString& problem)
{
    const auto run = m_session.rendered().run;
    if (!run)
        return;
    const int count = run->shape().classes;
    const QString these = count > mostRows ? "these " + countText(count) + " words" : "these words";
    const QString note = isEncodingMany()      ? "Encoding the words, which can take minutes. Esc stops."
                         : !m_edited.isEmpty() ? "Enter changes the word, and Esc keeps it."
                         : run->isRaw()        ? "Each word's logit."
                         : run->shape().scoring == Scoring::Sigmoid ? "Each word's own sigmoid."
                         : count == 1 ? "A word alone always gets 100%. Add another to compare with."
                         : showsSigmoids(*run)
                             ? "Shares among " + these + " only. In small type: each word's own sigmoid."
                             : "Shares among " + these + " only.";
    m_note->setText(problem.isEmpty() ? note : problem);
    if (const char* tone = problem.isEmpty() ? "muted" : "error"; m_note->property("tone") != tone) {
        m_note->setProperty("tone", tone);
        m_note->style()->polish(m_note);
    }
}

bool WordsPanel::attempt(const std::function<void()>& change)
{
    try {
        change();
    } catch (const Error& error) {
        showNote(QString::fromUtf8(error.what()));
        return false;
    }
    showNote();
    return true;
}

void WordsPanel::takeTyped()
{
    const QString typed = m_field->text();
    if (attempt([&] { m_edited.isEmpty() ? addWords(m_session, typed) : replaceWord(m_session, m_edited, typed); }))
        startEditing({});
    if (isEncodingMany()) // So that Esc reaches the window, though not this Enter.
        QTimer::singleShot(0, m_field, &QWidget::clearFocus);
}

void WordsPanel::takePrompt()
{
    const bool isTaken = m_prompt->isModified() && attempt([&] {
                             const QString prompts = m_prompt->text().replace(" | ", "\n");
                             checkPrompt(prompts, {});
                             m_session.edit([&](Scene& scene) { scene.run.prompt = prompts; });
                         });
    if (isTaken)
        m_prompt->setModified(false);
}

void WordsPanel::startEditing(const QString& word)
{
    m_edited = word;
    m_field->setText(word);
    m_field->selectAll();
    m_field->setFocus();
    showNote();
}

bool WordsPanel::eventFilter(QObject* watched, QEvent* event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return QWidget::eventFilter(watched, event);
    event->accept();
    if (event->type() == QEvent::KeyPress) { // The window's own keys work again.
        m_prompt->setText(promptsOnOneLine(m_session));
        startEditing({});
        m_field->clearFocus();
    }
    return true;
}

} // namespace vitrine
