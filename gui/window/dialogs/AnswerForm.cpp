#include "gui/window/dialogs/AnswerForm.h"

#include "gui/draw/Type.h"
#include "gui/engine/models/ModelSource.h"

#include <QFileInfo>
#include <QLineEdit>

namespace vitrine {
namespace {

constexpr int answerFormWidth = 640;

struct FieldWords {
    QString label;
    QString hint;
};

FieldWords wordsFor(const QString& flag)
{
    static const QHash<QString, FieldWords> words{
        {"model", {"File", {}}},
        {"weights", {"Weights", "Training scripts usually report “model”."}},
        {"adapter", {"Adapter", {}}},
        {"attention-heads", {"Attention heads", "Training code calls this num_heads."}},
        {"normalize", {"Normalisation", "Look for Normalize(mean, std) in its training code."}},
        {"head-input", {"The head reads", {}}},
        {"activation", {"Activation", {}}},
        {"input-size", {"Input size", "Give WIDTHxHEIGHT in pixels."}},
        {"scores", {"The output is", {}}},
        {"levels", {"Black, white", "Give two values, or “own” for each picture's range."}},
        {"bands", {"Bands", "Count from 1, and give one band for grey."}},
        {"frame", {"Frame", {}}},
        {"split", {"Split", {}}},
        {"label-column", {"Labels", {}}}};
    return words.value(flag, {flag});
}

QString choiceInWords(const QString& flag, const QString& choice)
{
    static const QHash<QString, QString> words{{"head-input cls", "The class token"},
                                               {"head-input mean", "The patches' mean"},
                                               {"head-input pooler", "The pooler's output"},
                                               {"head-input all-tokens", "The mean of all tokens"},
                                               {"head-input max", "The patches' maximum"},
                                               {"head-input avgmax", "Half their mean and half their maximum"},
                                               {"head-input cls+mean", "The class token and the patches' mean"},
                                               {"adapter merged", "The weights have it already"},
                                               {"adapter apply", "Apply it to them"},
                                               {"activation gelu", "Exact GELU"},
                                               {"activation quick-gelu", "Quick GELU"},
                                               {"scores sigmoid", "A logit, shown as a probability"},
                                               {"scores raw", "A quantity"},
                                               {"label-column folders", "The subfolders' names"}};
    return flag == "model" ? QFileInfo(choice).fileName() : words.value(flag + ' ' + choice, choice);
}

} // namespace

QWidget* makeNormalisationChoice(const QString& value, const std::function<void(const QString&)>& changed)
{
    auto* field = new QLineEdit(value);
    field->setAccessibleName("Means and deviations");
    field->setPlaceholderText("R,G,B/R,G,B: the three means, then the three deviations");
    QObject::connect(field, &QLineEdit::textChanged, field, changed);
    const QStringList named{"imagenet", "half", "clip", "none"};
    auto* choice = new Segments({"ImageNet", "0.5 and 0.5", "CLIP", "None", "Other"}, [=](int index) {
        field->setText(named.value(index));
        field->setVisible(index == named.size());
        if (field->isVisible())
            field->setFocus();
    });
    QWidget* both = holding(makeColumn({choice, field}, 6));
    choice->setCurrent(int(named.contains(value) ? named.indexOf(value) : named.size()));
    field->setVisible(!named.contains(value));
    return both;
}

AnswerForm::AnswerForm(const Error& asked, std::function<void(const Answers&)> use, QWidget* parent)
    : QDialog(parent), m_use(std::move(use))
{
    setObjectName("answerForm");
    setWindowTitle("Vitrine needs to know");
    setAttribute(Qt::WA_DeleteOnClose);
    setFixedWidth(answerFormWidth);

    QLabel* title = makeLabel("About “" + printable(modelTitle(QString::fromStdString(asked.subject()))) + "”", 20,
                              QFont::DemiBold);
    title->setMinimumWidth(1);
    QLabel* why = makeParagraph("The results depend on what follows. Check each answer.", 13, "muted");
    QList<QWidget*> rows;
    for (const Question& question : asked.questions())
        rows << makeField(question);
    QPushButton* cancel = makeButton("Cancel");
    QPushButton* go = makeButton("Use these answers", "main");
    go->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(go, &QPushButton::clicked, this, &AnswerForm::apply);
    setLayout(
        makeColumn({holding(makeColumn({title, why}, 4, {24, 16, 24, 12})), makeRule(),
                    holding(makeColumn(rows, 14, {24, 16, 24, 16})), makeRule(),
                    holding(makeColumn({m_problem, holding(makeRow({stretch, cancel, go}))}, 8, {24, 12, 24, 12}))},
                   0));
    m_problem->hide();
    resize(answerFormWidth, heightForWidth(answerFormWidth));
    go->setFocus();
}

QWidget* AnswerForm::makeField(const Question& question)
{
    const QString flag = QString::fromStdString(question.flag);
    const QString likeliest = m_answers[flag] = QString::fromStdString(question.likeliest);
    const auto changed = [=, this](const QString& text) { m_answers[flag] = text; };
    QWidget* input = nullptr;
    if (flag == "normalize") {
        input = makeNormalisationChoice(likeliest, changed);
    } else if (question.choices.empty()) {
        auto* field = new QLineEdit(likeliest);
        connect(field, &QLineEdit::textChanged, this, changed);
        input = field;
    } else {
        auto* button = new DropButton;
        button->setLabel(choiceInWords(flag, likeliest));
        button->setMenu(new QMenu(button));
        for (const std::string& each : question.choices) {
            const QString choice = QString::fromStdString(each);
            connect(button->menu()->addAction(menuText(choiceInWords(flag, choice))), &QAction::triggered, this, [=] {
                changed(choice);
                button->setLabel(choiceInWords(flag, choice));
            });
        }
        input = button;
    }

    const FieldWords words = wordsFor(flag);
    input->setObjectName(flag);
    input->setAccessibleDescription(words.label);
    QLabel* name = makeLabel(words.label, 14, QFont::Medium);
    name->setFixedSize(124, 32);
    name->setBuddy(input);
    QLabel* note = makeParagraph((QString::fromStdString(question.text) + ' ' + words.hint).trimmed(), 13, "muted");
    QHBoxLayout* row = makeRow({holding(makeColumn({name, stretch}, 0)), holding(makeColumn({input, note}, 4))}, 0);
    row->setStretch(1, 1);
    return holding(row);
}

void AnswerForm::apply()
{
    try {
        m_use(m_answers);
        accept();
    } catch (const Error& error) {
        m_problem->setText(QString::fromStdString(error.cause() + ' ' + error.remedy()));
        m_problem->show();
    }
}

} // namespace vitrine
