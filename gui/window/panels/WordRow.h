#pragma once

#include <QAbstractButton>

#include <optional>

namespace vitrine {

/// One word in the side panel, with its share. A click chooses it; its two small buttons, F2 and Delete change it.
class WordRow : public QAbstractButton {
    Q_OBJECT

public:
    struct Content {
        int classIndex = 0;
        QString word;
        QString score;
        std::optional<double> share; ///< The bar's length. None for raw scores.
        QString sigmoid;             ///< The word's own sigmoid is set in small type, or is empty.
        QString letter;              ///< "A", "B" or empty.
        bool leads = false;

        bool operator==(const Content&) const = default;
    };
    static constexpr int rowHeight = 32;

    WordRow();

    const Content& content() const { return m_content; }
    void setContent(const Content& content);

signals:
    /// As class A (0) or B (1).
    void chosen(int slot);
    void editAsked();
    void removalAsked();

protected:
    void paintEvent(QPaintEvent*) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    Content m_content;
    QAbstractButton* m_edit;
    QAbstractButton* m_remove;
    bool m_isShifted = false;
};

} // namespace vitrine
