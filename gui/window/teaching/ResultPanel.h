#pragma once

#include "gui/window/widgets/Widgets.h"

#include <memory>

class QListWidget;

namespace vitrine {

class ConfusionTable;
class Thumbnails;
struct TeachingResult;

/// How well the classes were learnt: the accuracy, the confusion matrix, and the photos of one of its cells.
class ResultPanel : public QWidget {
    Q_OBJECT
public:
    explicit ResultPanel(Thumbnails& thumbnails);

    void setResult(const std::shared_ptr<const TeachingResult>& result);

signals:
    void photoChosen(const QString& path);
    void photoRejected(const QString& path);

private:
    void showCell(int truth, int guess);

    std::shared_ptr<const TeachingResult> m_result;
    QLabel* m_accuracy = makeLabel({}, 32, QFont::DemiBold);
    QLabel* m_detail = makeParagraph({}, 13, "muted");
    QLabel* m_cell = makeParagraph({});
    ConfusionTable* m_table;
    QListWidget* m_photos;
};

} // namespace vitrine
