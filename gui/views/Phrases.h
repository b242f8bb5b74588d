#pragma once

#include <QStringList>

namespace vitrine {

struct Phrase {
    enum class Role { Plain, Class, Score };

    QString text;
    Role role = Role::Plain;
    QString brief;            ///< A shorter wording for the head of a grid's column, or empty.
    bool startsAside = false; ///< A semicolon stands before it, and not a comma.
};

/// A subtitle, kept as its phrases so that a comparison or a grid can say what its cells have in common.
/// An empty phrase is left out.
class Phrases {
public:
    Phrases() = default;
    Phrases(const Phrase& phrase);
    Phrases(const QString& text) : Phrases(Phrase{text}) {}
    Phrases(const char* text) : Phrases(QString(text)) {}
    Phrases(const QStringList& texts);
    Phrases(std::initializer_list<Phrases> parts);

    /// Appends `aside` after a semicolon.
    void addAside(Phrases aside);
    /// Returns those that `other` has too, all joined by commas. Equal lists stay as they are.
    Phrases sharedWith(const Phrases& other) const;

    const QList<Phrase>& list() const { return m_list; }
    bool isEmpty() const { return m_list.isEmpty(); }
    QString text() const;

private:
    QList<Phrase> m_list;
};

} // namespace vitrine
