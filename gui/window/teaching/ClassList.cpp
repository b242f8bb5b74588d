#include "gui/window/teaching/ClassList.h"

#include "gui/draw/Type.h"
#include "gui/engine/Photo.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/engine/teaching/DataSet.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/window/state/Dropped.h"
#include "gui/window/teaching/Thumbnails.h"
#include "gui/window/widgets/Style.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QPainter>
#include <QTimer>

namespace vitrine {

void acceptLocalFiles(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!localFiles(*event->mimeData()).isEmpty());
}

class ClassCard : public QWidget {
public:
    ClassCard(ClassList& list, Thumbnails& thumbnails, const QString& title) : m_list(list), m_thumbnails(thumbnails)
    {
        setObjectName("classCard");
        setAcceptDrops(true);
        setFixedHeight(96);
        name->setMaxLength(maxClassNameLength);
        name->setText(title);
        name->setCursorPosition(0);
        name->setFont(typeface(14, QFont::Medium));
        name->setAccessibleName("The class's name");
        name->setPlaceholderText("Name this class");
        name->setAcceptDrops(false);
        m_add->setToolTip("Add photos");
        m_subtract->setToolTip("Take a photo out");
        m_subtract->setMenu(new QMenu(m_subtract));
        m_subtract->menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
        connect(m_subtract->menu(), &QMenu::aboutToShow, this, &ClassCard::offerPhotos);
        remove->setToolTip("Remove this class");
        setLayout(makeColumn({holding(makeRow({name, m_add, m_subtract, remove}, 2)), stretch}, 0, {8, 8, 6, 8}));
        describe();

        connect(name, &QLineEdit::textChanged, this, [this] {
            describe();
            m_list.noteChange();
        });
        connect(name, &QLineEdit::inputRejected, &m_list, &ClassList::nameCut);
        connect(m_add, &QPushButton::clicked, this, [this] {
            take(QFileDialog::getOpenFileNames(this, "Photos of this class", {},
                                               "Photos (*." + photoSuffixes().join(" *.") + ')'));
        });
    }

    const QStringList& photos() const { return m_photos; }

    void addPhotos(const QStringList& photos)
    {
        m_photos += photos;
        m_photos.removeDuplicates();
        describe();
        update();
    }

    /// In their old order, before any that were added since.
    void restorePhotos(const QStringList& photos) { addPhotos(std::exchange(m_photos, photos)); }

    void removePhoto(const QString& path)
    {
        m_photos.removeAll(path);
        describe();
        update();
    }

    QLineEdit* const name = new QLineEdit;
    QPushButton* const remove = makeButton({}, "tool", "trash3");

protected:
    void dragEnterEvent(QDragEnterEvent* event) override
    {
        acceptLocalFiles(event);
        setTargeted(event->isAccepted());
    }

    void dragLeaveEvent(QDragLeaveEvent*) override { setTargeted(false); }

    void dropEvent(QDropEvent* event) override
    {
        acceptLocalFiles(event);
        setTargeted(false);
        const QStringList paths = localFiles(*event->mimeData());
        if (paths.size() == 1 && looksLikeDataSet(paths[0]) && m_photos.isEmpty() && name->text().isEmpty()) {
            m_list.noteFolder(paths[0]);
            return;
        }
        if (paths.size() == 1 && QFileInfo(paths[0]).isDir() && name->text().isEmpty())
            name->setText(QDir(paths[0]).dirName());
        take(paths);
    }

    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const bool isEmpty = m_photos.isEmpty();
        painter.setPen(QPen(m_isTargeted ? theme().accent
                            : isEmpty    ? theme().edge
                                         : theme().line,
                            1, isEmpty ? Qt::DashLine : Qt::SolidLine));
        painter.setBrush(m_isTargeted ? theme().tint : theme().panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

        const QRect strip(8, 48, width() - 20, 40);
        painter.setFont(typeface(13));
        painter.setPen(theme().muted);
        painter.drawText(strip, isEmpty ? Qt::AlignCenter : Qt::AlignRight | Qt::AlignVCenter, photosText());
        const int room = (strip.width() - int(textWidth(photosText(), {13})) - 4) / 44;
        for (int i = 0; i < std::min<qsizetype>(room, m_photos.size()); ++i)
            m_thumbnails.paint(painter, {strip.x() + 44 * i, strip.y(), 40, 40}, m_photos[m_photos.size() - 1 - i]);
    }

private:
    QString photosText() const
    {
        return m_photos.isEmpty() ? "Drop its photos here" : countText(m_photos.size(), "photo", "photos");
    }

    void describe()
    {
        const QString title = name->text().isEmpty() ? "this class" : name->text();
        name->setAccessibleDescription(photosText());
        m_add->setAccessibleName("Add photos to " + title);
        m_subtract->setAccessibleName("Take a photo out of " + title);
        m_subtract->setEnabled(!m_photos.isEmpty());
        remove->setAccessibleName("Remove " + title);
    }

    void offerPhotos()
    {
        constexpr int most = 500; // The newest.
        QMenu* menu = m_subtract->menu();
        menu->clear();
        for (const QString& path : m_photos.mid(std::max<qsizetype>(0, m_photos.size() - most)))
            connect(menu->addAction(menuText(photoTitle(path))), &QAction::triggered, this, [=, this] {
                m_list.m_history.record({{this, -1, m_photos}}, {});
                removePhoto(path);
                m_list.noteChange();
            });
    }

    void take(const QStringList& paths)
    {
        const FoundPhotos found = findPhotos(paths);
        addPhotos(found.photos);
        if (!found.photos.isEmpty())
            m_list.noteChange();
        if (found.skipped > 0)
            m_list.noteSkipped(found.skipped);
    }

    void setTargeted(bool isTargeted)
    {
        m_isTargeted = isTargeted;
        update();
    }

    ClassList& m_list;
    Thumbnails& m_thumbnails;
    QPushButton* m_add = makeButton({}, "tool", "plus-lg");
    QPushButton* m_subtract = makeButton({}, "tool", "dash-lg");
    QStringList m_photos;
    bool m_isTargeted = false;
};

ClassList::ClassList(Thumbnails& thumbnails, QWidget* tabsAfter) : m_thumbnails(thumbnails), m_tabsAfter(tabsAfter)
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(holding(m_column));
    connect(&thumbnails, &Thumbnails::arrived, widget(), qOverload<>(&QWidget::update));
}

QList<ClassCard*> ClassList::cards() const
{
    QList<ClassCard*> all;
    for (int i = 0; i + 1 < m_column->count(); ++i)
        all << static_cast<ClassCard*>(m_column->itemAt(i)->widget());
    return all;
}

std::vector<PhotoClass> ClassList::classes() const
{
    std::vector<PhotoClass> all;
    for (const ClassCard* card : cards())
        if (const QString name = card->name->text().trimmed(); !name.isEmpty() || !card->photos().isEmpty())
            all.push_back({name, card->photos()});
    return all;
}

ClassCard* ClassList::addCard(const QString& name)
{
    QWidget* before = cards().isEmpty() ? m_tabsAfter : cards().last()->remove;
    auto* card = new ClassCard(*this, m_thumbnails, name);
    m_column->insertWidget(m_column->count() - 1, card);
    for (QWidget* control : card->findChildren<QWidget*>())
        if (control->focusPolicy() != Qt::NoFocus)
            setTabOrder(std::exchange(before, control), control);
    connect(card->remove, &QPushButton::clicked, this, [=, this] {
        putAside({card});
        emit changed();
    });
    return card;
}

void ClassList::removeCard(ClassCard* card)
{
    m_column->removeWidget(card);
    card->hide();
    card->setObjectName({});
    card->deleteLater();
}

void ClassList::removeBlankCards()
{
    for (ClassCard* card : cards())
        if (card->name->text().isEmpty() && card->photos().isEmpty())
            removeCard(card);
}

void ClassList::putAside(const QList<ClassCard*>& chosen)
{
    std::vector<Removed> step;
    for (ClassCard* card : chosen)
        step.push_back({card, m_column->indexOf(card), card->photos()});
    for (ClassCard* card : chosen) {
        m_column->removeWidget(card);
        card->hide();
    }
    if (!step.empty())
        m_history.record(step, {});
}

void ClassList::bringBack(const std::vector<Removed>& step)
{
    for (const auto& [card, index, photos] : step)
        if (card)
            card->restorePhotos(photos);
    if (classes().empty())
        removeBlankCards();
    for (const auto& [card, index, photos] : step)
        if (card && index >= 0) {
            m_column->insertWidget(std::min(index, m_column->count() - 1), card);
            card->show();
        }
}

void ClassList::merge(const std::vector<PhotoClass>& classes)
{
    removeBlankCards();
    QHash<QString, ClassCard*> named;
    for (ClassCard* card : cards())
        named[card->name->text()] = card;
    for (const auto& [name, photos] : classes)
        (named.contains(name) ? named[name] : addCard(name))->addPhotos(photos);
    emit changed();
}

void ClassList::removePhotos(const QStringList& paths)
{
    std::vector<Removed> step;
    for (ClassCard* card : cards()) {
        const QStringList before = card->photos();
        for (const QString& path : paths)
            card->removePhoto(path);
        if (card->photos() != before)
            step.push_back({card, -1, before});
    }
    if (!step.empty())
        m_history.record(step, {});
    emit changed();
}

void ClassList::addBlank()
{
    ClassCard* card = addCard({});
    card->show();
    card->name->setFocus();
    QTimer::singleShot(0, card, [=, this] { ensureWidgetVisible(card); }); // The card has to be laid out first.
}

void ClassList::reset()
{
    removeBlankCards();
    putAside(cards());
    addCard({});
    addCard({});
    emit changed();
}

} // namespace vitrine
