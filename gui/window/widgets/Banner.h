#pragma once

#include "gui/window/widgets/Widgets.h"

#include <QTimer>

namespace vitrine {

/// A message above the figure, with its remedy as a button.
class Banner : public QWidget {
    Q_OBJECT
public:
    enum class Tone { Problem, Notice };

    explicit Banner(Tone tone);

    void showMessage(const QString& text, QAction* remedy);
    QString text() const { return m_text->text(); }

signals:
    void dismissed();

private:
    QLabel* m_text = makeParagraph({});
    QPushButton* m_remedy = makeButton(QString());
    QAction* m_action = nullptr;
};

/// A short confirmation that disappears after a moment.
class Toast : public QLabel {
public:
    explicit Toast(QWidget* parent);

    void showMessage(const QString& text);

private:
    QTimer m_timer;
};

} // namespace vitrine
