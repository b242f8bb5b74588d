#pragma once

#include "gui/engine/teaching/ClassFolder.h"
#include "gui/window/widgets/Widgets.h"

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

signals:
    void changed();
    void folderDropped(const QString& path);
    void skipped(qsizetype files);

private:
    QList<ClassCard*> cards() const;
    ClassCard* addCard(const QString& name);
    void removeCard(ClassCard* card);

    Thumbnails& m_thumbnails;
    QWidget* m_tabsAfter;
    QVBoxLayout* m_column = makeColumn({stretch}, 8, {0, 0, 4, 0});
};

} // namespace vitrine
