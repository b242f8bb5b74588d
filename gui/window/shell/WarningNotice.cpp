#include "gui/window/shell/WarningNotice.h"

#include "gui/engine/models/Catalog.h"

#include <QFileInfo>

namespace vitrine {
namespace {

QString topicName(Warning::Topic topic)
{
    switch (topic) {
    case Warning::Topic::AttentionHeads: return "number of heads";
    case Warning::Topic::InputSize: return "input size";
    case Warning::Topic::Normalisation: return "normalisation";
    case Warning::Topic::Scores: return "kind of scores";
    case Warning::Topic::Labels: return "class names";
    case Warning::Topic::Other: break;
    }
    return {};
}

QString fileNameOf(const Warning& warning)
{
    const QString subject = QString::fromStdString(warning.subject);
    return QFileInfo(subject).isAbsolute() ? QFileInfo(subject).fileName() : subject;
}

/// What is said about a model holds for that model alone.
std::string identityOf(const Warning& warning)
{
    return (warning.topic == Warning::Topic::Other ? "" : warning.subject) + warning.cause;
}

} // namespace

WarningNotice::WarningNotice(Session& session, QAction* review) : m_session(session), m_review(review)
{
    m_banner->setObjectName("warnings");
    setLayout(makeColumn({m_banner}, 0));
    connect(&session, &Session::figureWarnings, this, [this](const Warnings& warnings) {
        m_ofFigure = warnings;
        refresh();
    });
    connect(&session, &Session::warned, this, [this](const Warnings& warnings) {
        std::ranges::copy_if(warnings, std::back_inserter(m_ofOtherWork),
                             [](const Warning& warning) { return warning.topic == Warning::Topic::Other; });
        refresh();
    });
    connect(m_banner, &Banner::dismissed, this, [this] {
        for (const Warning& warning : unread())
            m_dismissed.insert(identityOf(warning));
        m_ofOtherWork.clear();
    });
}

Warnings WarningNotice::unread() const
{
    std::set<std::string> seen = m_dismissed;
    Warnings result;
    for (const Warnings* list : {&m_ofFigure, &m_ofOtherWork})
        for (const Warning& warning : *list)
            if (!m_session.isAnswered(warning) && seen.insert(identityOf(warning)).second)
                result.push_back(warning);
    return result;
}

void WarningNotice::refresh()
{
    // What the form can correct takes one line a file. The form gives the details.
    std::map<QString, QStringList> assumed;
    QStringList lines;
    for (const Warning& warning : unread()) {
        if (warning.topic == Warning::Topic::Other)
            lines << QString::fromStdString(
                Warning{fileNameOf(warning).toStdString(), warning.cause, warning.remedy}.text());
        else
            assumed[m_session.scene().compareModel.isEmpty() ? modelTitle(m_session.scene().run.model)
                                                             : fileNameOf(warning)]
                << topicName(warning.topic);
    }
    for (auto& [file, topics] : assumed) {
        topics.removeDuplicates();
        const QString last = topics.takeLast();
        lines.prepend("Vitrine had to assume the " + (topics.isEmpty() ? last : topics.join(", ") + " and " + last) +
                      " for “" + file + "”.");
    }
    if (lines.isEmpty())
        m_banner->hide();
    else
        m_banner->showMessage(lines.join('\n'), assumed.empty() ? nullptr : m_review);
}

} // namespace vitrine
