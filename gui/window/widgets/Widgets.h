#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include <functional>

// Small parts that the whole window is made of. window.qss gives each `kind` and `tone` its look.
namespace vitrine {

/// A label always shows plain text.
QLabel* makeLabel(const QString& text, int size = 14, QFont::Weight weight = QFont::Normal, const char* tone = "");
QLabel* makeParagraph(const QString& text, int size = 14, const char* tone = "");
QLabel* makeBadge(const QString& iconName, int side);
QFrame* makeRule();

/// A click never takes the keyboard away from the figure; Tab does.
QPushButton* makeButton(const QString& text, const char* kind = "", const QString& iconName = {});
/// Stands for an action: its state, its tip and its shortcut.
QPushButton* makeActionButton(QAction* action, const char* kind, const QString& text = {});

/// In place of a widget in a row or column: the space that is left.
inline constexpr QWidget* stretch = nullptr;
QHBoxLayout* makeRow(const QList<QWidget*>& widgets, int spacing = 8, const QMargins& margins = {});
QVBoxLayout* makeColumn(const QList<QWidget*>& widgets, int spacing = 8, const QMargins& margins = {});
QWidget* holding(QLayout* layout);

/// Users' text, kept from being read as a mnemonic or a shortcut column, or as a tool tip's HTML.
QString menuText(QString text);
QString tipText(const QString& text);

QAction* addChoice(QMenu* menu, const QString& text, bool chosen, const std::function<void()>& choose);

/// A button with a chevron, whose text is elided.
class DropButton : public QPushButton {
public:
    /// `fill` makes the menu's entries each time that it opens.
    explicit DropButton(const char* kind = "drop", const std::function<void(QMenu*)>& fill = {});

    void setLabel(const QString& label, const QString& prefix = {});
    void setChevron(const QString& iconName);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool isBoxed() const;

    QString m_label;
    QString m_prefix;
    QIcon m_chevron;
};

/// A row of buttons, of which one is chosen.
class Segments : public QFrame {
public:
    Segments(const QStringList& options, const std::function<void(int)>& chosen);

    /// -1 for none.
    void setCurrent(int index);
    void setOffered(int index, bool offered) { m_buttons[index]->setVisible(offered); }

private:
    QList<QPushButton*> m_buttons; ///< In a QButtonGroup, Tab would reach only one of them.
};

bool isTextField(const QWidget* widget);

} // namespace vitrine
