#pragma once

#include <QTableView>

#include <memory>

namespace vitrine {

class ConfusionModel;
struct TeachingResult;

/// A row for each true class and a column for each guess. One cell is current; the arrow keys move it.
class ConfusionTable : public QTableView {
public:
    ConfusionTable();

    void setResult(const std::shared_ptr<const TeachingResult>& result);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitCells();

    ConfusionModel* m_model;
};

} // namespace vitrine
