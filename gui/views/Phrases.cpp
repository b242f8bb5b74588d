#include "gui/views/Phrases.h"

#include <algorithm>

namespace vitrine {

Phrases::Phrases(const Phrase& phrase)
{
    if (!phrase.text.isEmpty())
        m_list << phrase;
}

Phrases::Phrases(const QStringList& texts)
{
    for (const QString& text : texts)
        m_list << Phrases(text).m_list;
}

Phrases::Phrases(std::initializer_list<Phrases> parts)
{
    for (const Phrases& part : parts)
        m_list << part.m_list;
}

void Phrases::addAside(Phrases aside)
{
    if (!aside.isEmpty())
        aside.m_list[0].startsAside = true;
    m_list << aside.m_list;
}

Phrases Phrases::sharedWith(const Phrases& other) const
{
    if (text() == other.text())
        return *this;
    Phrases shared;
    for (const Phrase& phrase : m_list)
        if (std::ranges::count(other.m_list, phrase.text, &Phrase::text) > 0)
            shared.m_list << Phrase{phrase.text, phrase.role, phrase.brief};
    return shared;
}

QString Phrases::text() const
{
    QString joined;
    for (const Phrase& phrase : m_list)
        joined += (joined.isEmpty() ? "" : phrase.startsAside ? "; " : ", ") + phrase.text;
    return joined;
}

} // namespace vitrine
