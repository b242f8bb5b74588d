#pragma once

#include "gui/engine/teaching/ClassFolder.h"
#include "gui/window/widgets/Widgets.h"

#include <QPointer>
#include <QScrollArea>

namespace vitrine {

class ClassCard;
class Thumbnails;

/// Accepts a drag of local files as a copy. A move would let the sender delete them.
void acceptLocalFiles(QDropEvent* event);

/// The classes to teach, a card for each, on which photos can be dropped.
class ClassList : public QScrollArea {
    Q_OBJECT
public:
    /// Tab reaches the cards after `tabsAfter`.
    ClassList(Thumbnails& thumbnails, QWidget* tabsAfter);

    std::vector<PhotoClass> classes() const;
    /// They take the place of the classes that are still empty and unnamed, and join those that have their names.
    void merge(const std::vector<PhotoClass>& classes);
    void removePhotos(const QStringList& paths);
    /// An empty class, ready to be named.
    void addBlank();
    /// Back to two empty classes.
    void reset();
    /// Brings back the classes or photos that were last taken out.
    void undoRemoval();
    bool canUndo() const { return !m_removals.empty(); }

signals:
    void changed();
    void folderDropped(const QString& path);
    void skipped(qsizetype files);
    /// A name was longer than a class's may be.
    void nameCut();

private:
    friend class ClassCard;

    /// A card, or some of its photos. A card that was removed lives on, hidden.
    struct Removed {
        QPointer<ClassCard> card;
        int index = -1;     ///< Where it stood; or -1 if only photos were taken out.
        QStringList photos; ///< All that it had.
    };

    QList<ClassCard*> cards() const;
    ClassCard* addCard(const QString& name);
    void removeCard(ClassCard* card);
    /// As one step that can be undone.
    void putAside(const QList<ClassCard*>& chosen);
    void removeBlankCards();

    Thumbnails& m_thumbnails;
    QWidget* m_tabsAfter;
    std::vector<std::vector<Removed>> m_removals;
    QVBoxLayout* m_column = makeColumn({stretch}, 8, {0, 0, 4, 0});
};

} // namespace vitrine
