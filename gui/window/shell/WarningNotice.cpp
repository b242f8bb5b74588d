#include "gui/window/shell/WarningNotice.h"

#include <QFileInfo>

namespace vitrine {
namespace {

QString fileNameOf(const Warning& warning)
{
    const QString subject = QString::fromStdString(warning.subject);
    return QFileInfo(subject).isAbsolute() ? QFileInfo(subject).fileName() : subject;
}

/// What is said about a model holds for that model alone.
std::string identityOf(const Warning& warning)
{
    return (warning.code == Warning::Code::Other ? "" : warning.subject) + warning.cause;
}

} // namespace

WarningNotice::WarningNotice(Session& session, QAction* review) : m_session(session), m_review(review)
{
    m_banner->setObjectName("warnings");
    setLayout(makeColumn({m_banner}, 0));
    connect(&session.messages(), &Messages::figureWarnings, this, [this](const Warnings& warnings) {
        m_ofFigure = warnings;
        refresh();
    });
    connect(&session.messages(), &Messages::warned, this, [this](const Warnings& warnings) {
        std::ranges::copy_if(warnings, std::back_inserter(m_ofOtherWork), [](const Warning& warning) {
            return !warning.isAboutSetting() && warning.code != Warning::Code::BurnedInText;
        });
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
            if (!m_session.answers().isAnswered(m_session.scene().run.model, warning) &&
                seen.insert(identityOf(warning)).second)
                result.push_back(warning);
    return result;
}

void WarningNotice::refresh()
{
    QStringList lines;
    bool isReviewed = false;
    for (const Warning& warning : unread()) {
        // The remedy of a warning that the form answers names a flag.
        const bool isForForm = warning.isAboutSetting();
        lines << QString::fromStdString(
            Warning{fileNameOf(warning).toStdString(), warning.cause, isForForm ? "" : warning.remedy}.text());
        isReviewed |= isForForm;
    }
    if (lines.isEmpty())
        m_banner->hide();
    else
        m_banner->showMessage(lines.join('\n'), isReviewed ? m_review : nullptr);
}

} // namespace vitrine
