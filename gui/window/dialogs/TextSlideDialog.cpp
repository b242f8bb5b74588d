#include "gui/window/dialogs/TextSlideDialog.h"

#include "gui/engine/lessons/Lesson.h"
#include "gui/export/Export.h"
#include "gui/window/dialogs/ExportPreview.h"
#include "gui/window/widgets/Question.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace vitrine {

TextSlideDialog::TextSlideDialog(Session& session, const std::optional<Scene>& slide, const QString& title,
                                 QWidget* parent)
    : QDialog(parent), m_session(session),
      m_scene(slide.value_or(Scene{.run = session.answers().runOf(session.scene().run.model)})), m_title(title),
      m_lines(m_scene.figure.lines.join('\n')), m_preview(new ExportPreview),
      m_confirm(makeButton(slide ? "Change the slide" : "Add the slide", "main"))
{
    setObjectName("textSlideDialog");
    setWindowTitle("Text slide");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(std::min(1120, parent->width() - 40), 520);
    m_scene.figure.view = FigureSpec::textSlide;
    m_scene.sheet = {};

    QWidget* form = makeForm();
    form->setFixedWidth(400);
    QPushButton* cancel = makeButton("Cancel");
    connect(cancel, &QPushButton::clicked, this, &TextSlideDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, [this] {
        accept();
        emit confirmed(m_scene, m_title);
    });
    m_confirm->setDefault(true);
    QHBoxLayout* footer = makeRow({m_problem, cancel, m_confirm}, 8, {20, 12, 20, 12});
    footer->setStretch(0, 1);
    QVBoxLayout* column = makeColumn({holding(makeRow({m_preview, form}, 0)), makeRule(), holding(footer)}, 0);
    column->setStretch(0, 1);
    setLayout(column);

    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        m_problem->setText(error.code() == Error::Code::Usage ? error.cause().c_str() : error.what());
    });
    choosePicture(m_scene.figure.hasPicture ? m_scene.run.photo.name : QString());
    m_entriesAtStart = entries();
}

QStringList TextSlideDialog::entries() const
{
    return {m_title, m_lines, m_scene.figure.equation, m_scene.figure.hasPicture ? m_scene.run.photo.name : QString()};
}

void TextSlideDialog::reject()
{
    if (entries() == m_entriesAtStart ||
        askUser(this, "Discard your changes?", "They are not in the lesson yet.", {"Keep editing", "Discard"}) == 1)
        QDialog::reject();
}

QWidget* TextSlideDialog::makeForm()
{
    const auto entry = [this](const QString& name, const QString& placeholder, QString& text) {
        auto* edit = new QLineEdit(text);
        edit->setAccessibleName(name);
        edit->setPlaceholderText(placeholder);
        connect(edit, &QLineEdit::textChanged, this, [this, &text](const QString& typed) {
            text = typed;
            refresh();
        });
        return edit;
    };
    auto* lines = new QPlainTextEdit(m_lines);
    lines->setAccessibleName("Text");
    lines->setPlaceholderText("- A bullet, with **bold**, $x^2$ or [a link](https://…)");
    lines->setTabChangesFocus(true);
    connect(lines, &QPlainTextEdit::textChanged, this, [=, this] {
        m_lines = lines->toPlainText();
        refresh();
    });
    m_picture = new DropButton("drop", [this](QMenu* menu) {
        addChoice(menu, "None", !m_scene.figure.hasPicture, [this] { choosePicture({}); });
        for (const QString& photo : m_session.photos().paths())
            addChoice(menu, menuText(photoTitle(photo)), m_scene.figure.hasPicture && photo == m_scene.run.photo.name,
                      [=, this] { choosePicture(photo); });
        addChoice(menu, "Choose a file…", false, [this] {
            if (const QString file = QFileDialog::getOpenFileName(this, "The slide's picture"); !file.isEmpty())
                choosePicture(file);
        });
    });
    m_picture->setObjectName("picture");

    QLineEdit* title = entry("Title", {}, m_title);
    QList<QWidget*> rows{makeLabel("Text slide", 20, QFont::DemiBold)};
    for (const auto& [name, input] : std::initializer_list<std::pair<QString, QWidget*>>{
             {"Title", title},
             {"Text", lines},
             {"Equation",
              entry("Equation", R"(In LaTeX, as in \frac{q \cdot k}{\sqrt{D_h}})", m_scene.figure.equation)},
             {"Picture", m_picture}})
        rows << holding(makeColumn({makeLabel(name, 13, QFont::Normal, "muted"), input}, 4));
    QWidget* form = holding(makeColumn(rows, 10, {20, 16, 20, 16}));
    title->setFocus();
    return form;
}

void TextSlideDialog::choosePicture(const QString& photo)
{
    m_scene.figure.hasPicture = !photo.isEmpty();
    m_scene.run.photo.name = photo.isEmpty() ? samples()[0].path() : photo; // Every Scene has one.
    m_picture->setLabel(photo.isEmpty() ? "None" : photoTitle(photo));
    refresh();
}

void TextSlideDialog::refresh()
{
    m_confirm->setEnabled(false);
    m_runner.start([this, scene = m_scene, title = m_title, lines = m_lines, &cache = m_session.cache(),
                    isDark = m_session.preferences().isDark()](const Progress& progress) {
        if (title.size() > maximumSlideTitle)
            throw Error(Error::Code::Usage, {},
                        "A title has at most " + std::to_string(maximumSlideTitle) + " characters.");
        Scene drawn = scene;
        setting::lines.set(drawn, lines);
        drawn.sheet = {.width = 1400, .background = isDark ? Background::Dark : Background::Light, .title = title};
        CacheAccess access(cache, progress);
        return [this, accepted = drawn.figure.lines, image = renderScene(drawn, access)] {
            m_scene.figure.lines = accepted;
            m_preview->image = image;
            m_preview->update();
            m_problem->clear();
            m_confirm->setEnabled(true);
        };
    });
}

} // namespace vitrine
