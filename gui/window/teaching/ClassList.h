#pragma once

#include "gui/engine/teaching/ClassFolder.h"
#include "gui/window/state/History.h"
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
    void undoRemoval()
    {
        m_history.undo();
        emit changed();
    }
    bool canUndo() const { return m_history.canUndo(); }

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

    // A card tells the list what happened to it through these.
    void noteChange() { emit changed(); }
    void noteFolder(const QString& path) { emit folderDropped(path); }
    void noteSkipped(qsizetype files) { emit skipped(files); }

    QList<ClassCard*> cards() const;
    ClassCard* addCard(const QString& name);
    void removeCard(ClassCard* card);
    /// As one step that can be undone.
    void putAside(const QList<ClassCard*>& chosen);
    void removeBlankCards();
    void bringBack(const std::vector<Removed>& step);

    Thumbnails& m_thumbnails;
    QWidget* m_tabsAfter;
    /// A step holds only what was taken out, so undoing it spares what has been typed or added since.
    History<std::vector<Removed>> m_history{[this](const std::vector<Removed>& step, bool isReplay) {
        if (isReplay)
            bringBack(step);
    }};
    QVBoxLayout* m_column = makeColumn({stretch}, 8, {0, 0, 4, 0});
};

} // namespace vitrine
