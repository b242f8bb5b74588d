#pragma once

#include "gui/window/widgets/Widgets.h"

#include <memory>

namespace vitrine {

class ResultFigure;
class Thumbnails;
struct TeachingResult;

/// How well the classes were learnt: the accuracy, the confusion matrix, and the photos.
class ResultPanel : public QWidget {
    Q_OBJECT
public:
    explicit ResultPanel(Thumbnails& thumbnails);

    void setResult(const std::shared_ptr<const TeachingResult>& result);

signals:
    void photoChosen(const QString& path);
    void photoRejected(const QString& path);

private:
    QLabel* m_accuracy = makeLabel({}, 32, QFont::DemiBold);
    QLabel* m_detail = makeParagraph({}, 13, "muted");
    ResultFigure* m_figure;
};

} // namespace vitrine
