#pragma once

#include "gui/window/state/Session.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace vitrine {

class WordRow;

/// Takes the place of the predictions where a model's classes are words: the user types them here.
class WordsPanel : public QWidget {
public:
    /// A longer list shows only its likeliest words.
    static constexpr int mostRows = 20;

    explicit WordsPanel(Session& session);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    /// Adds what was typed, or puts it in place of the word that is being edited.
    void takeTyped();
    void takePrompt();
    void startEditing(const QString& word);
    /// Shows what `change` throws in place of the note. Returns whether it went through.
    bool attempt(const std::function<void()>& change);
    /// Whether the words on screen will trail the scene's for long.
    bool isEncodingMany() const;
    void showNote(const QString& problem = {});

    Session& m_session;
    QLineEdit* m_field;
    QLineEdit* m_prompt;
    QWidget* m_promptRow;
    bool m_showsPrompt = false; ///< The user has asked for it, or has had a prompt that is not the usual one.
    QLabel* m_note;
    std::vector<WordRow*> m_rows;
    QString m_edited;         ///< The word that the field stands for; empty while it adds words.
    bool m_wereAside = false; ///< The scene has words, which the model on screen does not use.
};

} // namespace vitrine
