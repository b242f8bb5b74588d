#include "gui/window/dialogs/ModelPicker.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/io/hub/Hub.h"
#include "gui/scene/Text.h"
#include "gui/window/widgets/Question.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>

namespace vitrine {

ModelPicker::ModelPicker(Session& session, DownloadBar& downloads, const Actions& actions, QWidget* parent)
    : QDialog(parent), m_session(session), m_downloads(downloads), m_list(new QScrollArea)
{
    setObjectName("modelPicker");
    setWindowTitle("Models");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(860, std::min(640, parent->height() - 60));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setWidgetResizable(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setFocusPolicy(Qt::NoFocus);

    auto* id = new QLineEdit;
    id->setAccessibleName("A model's id on huggingface.co");
    id->setPlaceholderText("Any model on huggingface.co, as owner/name or its address");
    QPushButton* get = makeButton("Get");
    const auto chooseTyped = [=, this] {
        if (const QString typed = id->text().trimmed(); !typed.isEmpty()) {
            Warnings warnings;
            const QString name =
                QFileInfo::exists(typed) ? typed : hub::parseReference(typed, &warnings).value_or(typed);
            m_session.messages().warn(warnings);
            choose(name);
        }
    };
    connect(id, &QLineEdit::returnPressed, this, chooseTyped);
    connect(get, &QPushButton::clicked, this, chooseTyped);
    QList<QWidget*> footer{id, get};
    for (const auto& [action, text] : {std::pair("local model", "A local file…"),
                                       std::pair("model settings", "Settings…"), std::pair("teach", "Teach…")}) {
        QPushButton* button = makeButton(text);
        connect(button, &QPushButton::clicked, this, &QDialog::close);
        connect(button, &QPushButton::clicked, actions[action], &QAction::trigger, Qt::QueuedConnection);
        footer << button;
    }
    QPushButton* close = makeButton("Close");
    connect(close, &QPushButton::clicked, this, &QDialog::close);

    QWidget* heading =
        holding(makeRow({makeLabel("Models", 20, QFont::DemiBold), stretch,
                         makeLabel("You can also drop a model's folder on the window.", 13, QFont::Normal, "muted")},
                        8, {24, 16, 24, 12}));
    setLayout(makeColumn({heading, makeRule(), m_list, makeRule(),
                          holding(makeColumn({m_problem, holding(makeRow(footer << close))}, 8, {24, 12, 24, 12}))},
                         0));
    m_problem->hide();
    fillList();

    connect(&downloads, &DownloadBar::changed, this, &ModelPicker::fillList, Qt::QueuedConnection);
    connect(&session.messages(), &Messages::problem, this, [this](const Error& error) {
        m_problem->setText(error.what());
        m_problem->show();
    });
}

void ModelPicker::fillList()
{
    QList<QWidget*> rows;
    QStringList own = m_session.preferences().ownModels();
    if (const QString coming = m_downloads.downloading();
        !coming.isEmpty() && std::ranges::count(catalog(), coming, &CatalogEntry::name) == 0)
        own.prepend(coming);
    own.removeDuplicates();
    QString heading;
    const auto add = [&](const QString& group, QWidget* entry) {
        if (std::exchange(heading, group) != group)
            rows << holding(makeRow({makeLabel(group, 13, QFont::DemiBold, "accent")}, 0, {0, 16, 0, 0}));
        rows << entry << makeRule();
    };
    for (const QString& name : own)
        if (QFileInfo::exists(name) || hub::parseReference(name))
            add("Your own", makeEntry(name, name, {}));
    for (const bool isHere : {true, false})
        for (const CatalogEntry& entry : catalog())
            if (modelSource(entry.name).find().has_value() == isHere)
                add(isHere ? "Downloaded: " + entry.purpose.left(1).toLower() + entry.purpose.mid(1) : entry.purpose,
                    makeEntry(entry.name, entry.teaches, countText(entry.megabytes) + " MB  ·  " + entry.licence));
    rows.back()->hide();
    const int position = m_list->verticalScrollBar()->value();
    m_list->setWidget(holding(makeColumn(rows << stretch, 0, {24, 0, 16, 0})));
    m_list->verticalScrollBar()->setValue(position);
}

QWidget* ModelPicker::makeEntry(const QString& name, const QString& line, const QString& facts)
{
    const ModelSource source = modelSource(name);
    const bool isHere = source.find().has_value();
    const bool isComing = name == m_downloads.downloading();
    const bool inUse = isHere && name == m_session.scene().run.model;

    QLabel* detail = makeLabel(line, 13, QFont::Normal, "muted");
    detail->setMinimumWidth(1);
    QLabel* state = makeLabel(isComing                           ? "Connecting…"
                              : isHere && !source.repo.isEmpty() ? "Downloaded"
                                                                 : "",
                              13, QFont::Medium);
    if (isComing)
        connect(&m_downloads, &DownloadBar::progressed, state, &QLabel::setText);

    QPushButton* use = makeButton(isComing ? "Cancel"
                                  : inUse  ? "In use"
                                  : isHere ? "Use"
                                           : "Download",
                                  isHere && !inUse ? "main" : "");
    use->setObjectName("use " + name);
    use->setFixedWidth(100);
    use->setEnabled(!inUse);
    connect(use, &QPushButton::clicked, this, [=, this] { isComing ? m_downloads.cancel() : choose(name); });

    QPushButton* remove = makeButton({}, "tool", "trash3");
    remove->setObjectName("remove " + name);
    remove->setAccessibleName("Remove " + source.title);
    remove->setToolTip("Remove from this computer");
    QSizePolicy keepsSpace = remove->sizePolicy();
    keepsSpace.setRetainSizeWhenHidden(true);
    remove->setSizePolicy(keepsSpace);
    connect(remove, &QPushButton::clicked, this, [=, this] { confirmRemoval(source.repo); });

    QWidget* words = holding(makeColumn({holding(makeRow({makeLabel(source.title, 15, QFont::DemiBold),
                                                          makeLabel(facts, 13, QFont::Normal, "muted"), stretch},
                                                         12)),
                                         detail},
                                        4));
    QHBoxLayout* row = makeRow({words, state, use, remove}, 12, {0, 10, 0, 10});
    row->setStretch(0, 1);
    QWidget* entry = holding(row);
    remove->setHidden(isComing || source.repo.isEmpty() || hub::cachedBytes(source.repo) == 0);
    return entry;
}

void ModelPicker::choose(const QString& name)
{
    m_problem->hide();
    try {
        if (missingDownload(name)) {
            m_downloads.download(name);
            return;
        }
        m_session.setModel(name);
        close();
    } catch (const Error& error) {
        m_problem->setText(error.what());
        m_problem->show();
    }
}

void ModelPicker::confirmRemoval(const QString& repo)
{
    const auto remove = [=, this](int answer) {
        if (answer != 1)
            return;
        try {
            m_session.messages().notify("Freed " + sizeText(hub::removeModel(repo)));
        } catch (const Error& error) {
            m_session.messages().report(error);
        }
        m_session.modelsChanged();
        fillList();
    };
    openQuestion(this, QString("Remove %1 (%2)?").arg(repo, sizeText(hub::cachedBytes(repo))),
                 "Python tools share this cache, and would have to download it again too.", {"Keep it", "Remove"},
                 remove);
}

} // namespace vitrine
