#include "gui/commands/Evaluation.h"

#include "core/analysis/Intervals.h"
#include "gui/commands/Console.h"
#include "gui/draw/Type.h"
#include "gui/scene/Text.h"

#include <QJsonArray>

#include <cmath>
#include <map>
#include <numeric>

namespace vitrine {
namespace {

struct Tally {
    int images = 0;
    int first = 0;
    int inTopFive = 0;
    int found = 0; ///< Their label's sigmoid is at least a half.

    QJsonValue share(int count) const { return images > 0 ? QJsonValue(double(count) / images) : QJsonValue(); }

    QJsonObject json() const
    {
        return {{"images", images}, {"top1_accuracy", share(first)}, {"top5_accuracy", share(inTopFive)}};
    }

    QString line(const QString& title, int count) const
    {
        return QString("%1  %2% (%3 of %4)").arg(title).arg(100.0 * count / images, 0, 'f', 1).arg(count).arg(images);
    }
};

class Accuracy : public Evaluation {
public:
    Accuracy(Scoring scoring, const Subfolders& subfolders, const Labels& labels, const Labels& own)
        : m_scoring(scoring), m_subfolders(subfolders.names), m_labels(labels.full),
          m_answers(answerNames(scoring, m_labels)), m_isBinary(isYesOrNo(scoring, m_labels.size())),
          m_isMultiLabel(scoring == Scoring::Sigmoid && !m_isBinary), m_tallies(m_subfolders.size())
    {
        Warnings warnings;
        m_truths = truthsOf(scoring, subfolders, labels, own, warnings);
        printWarnings(warnings);
    }

    Answer add(int subfolder, const std::vector<float>& logits) override
    {
        const int truth = m_truths[subfolder];
        const Verdict verdict = verdictOf(logits, m_scoring, truth);
        const std::vector<int> order = classOrder(logits, Scoring::Softmax);
        const auto rank = m_isBinary ? int(verdict.guess != truth) : std::ranges::find(order, truth) - order.begin();
        for (Tally* tally : {&m_all, &m_tallies[subfolder]}) {
            ++tally->images;
            tally->first += rank == 0;
            tally->inTopFive += rank < 5;
            tally->found += m_isMultiLabel && logits[truth] >= 0;
        }
        ++m_confusion[{subfolder, verdict.guess}];
        return {m_answers[verdict.guess], verdict.score, verdict.labelScore};
    }

    QStringList lines() const override
    {
        QStringList lines{m_all.line(m_isBinary ? "Accuracy at 50%" : "Top-1", m_all.first)};
        if (m_labels.size() > 5)
            lines << m_all.line("Top-5", m_all.inTopFive);
        if (m_isMultiLabel)
            lines << m_all.line("Recall at 50%", m_all.found);
        const Estimate accuracy = estimateShare(m_all.first, m_all.images);
        lines << QString("95% interval of %1  %2% to %3%")
                     .arg(m_isBinary ? "accuracy" : "top-1")
                     .arg(100 * accuracy.low, 0, 'f', 1)
                     .arg(100 * accuracy.high, 0, 'f', 1);
        std::vector<std::pair<std::pair<int, int>, int>> mistakes(m_confusion.begin(), m_confusion.end());
        std::erase_if(mistakes, [&](const auto& cell) { return m_truths[cell.first.first] == cell.first.second; });
        std::ranges::stable_sort(mistakes, std::greater(), [](const auto& cell) { return cell.second; });
        mistakes.resize(std::min<std::size_t>(mistakes.size(), 5));
        for (const auto& [cell, count] : mistakes)
            lines << QString("%1 of “%2” taken for “%3”")
                         .arg(countText(count, "photo", "photos"), printable(m_subfolders[cell.first]),
                              printable(m_answers[cell.second]));
        return lines;
    }

    QJsonObject json() const override
    {
        QJsonArray classes;
        for (int i = 0; i < m_subfolders.size(); ++i) {
            QJsonObject entry = jsonOf(m_tallies[i]);
            entry["folder"] = m_subfolders[i];
            const bool isOutput = m_truths[i] < m_labels.size();
            entry["index"] = isOutput ? m_truths[i] : QJsonValue();
            entry["label"] = isOutput ? m_labels[m_truths[i]] : QJsonValue();
            classes << entry;
        }
        QJsonObject result = jsonOf(m_all);
        result["classes"] = classes;
        if (m_all.images > 0) {
            const Estimate accuracy = estimateShare(m_all.first, m_all.images);
            result["top1_interval"] = QJsonArray{accuracy.low, accuracy.high};
        }
        addConfusion(result);
        return result;
    }

private:
    /// A row is a subfolder. The columns are the subfolders' classes, and then any others that were predicted.
    void addConfusion(QJsonObject& result) const
    {
        QList<int> columns;
        const auto addColumn = [&](int index) {
            if (!columns.contains(index))
                columns << index;
        };
        std::ranges::for_each(m_truths, addColumn);
        for (const auto& [cell, count] : m_confusion)
            addColumn(cell.second);
        QJsonArray rows;
        for (int subfolder = 0; subfolder < m_subfolders.size(); ++subfolder) {
            QJsonArray row;
            for (const int index : columns)
                row << (m_confusion.contains({subfolder, index}) ? m_confusion.at({subfolder, index}) : 0);
            rows.append(row);
        }
        QJsonArray names;
        for (const int index : columns)
            names << m_answers[index];
        result["confusion"] = rows;
        result["confusion_columns"] = names;
    }

    QJsonObject jsonOf(const Tally& tally) const
    {
        QJsonObject object = tally.json();
        if (m_isMultiLabel)
            object["recall"] = tally.share(tally.found);
        return object;
    }

    Scoring m_scoring;
    QStringList m_subfolders;
    QStringList m_labels;
    QStringList m_answers;
    bool m_isBinary;
    bool m_isMultiLabel;
    std::vector<int> m_truths;
    Tally m_all;
    std::vector<Tally> m_tallies;
    std::map<std::pair<int, int>, int> m_confusion; ///< By subfolder and predicted class.
};

class Regression : public Evaluation {
public:
    Regression(const QStringList& subfolders, const Labels& labels)
        : m_labels(labels.full), m_hasTargets(m_labels.size() == 1)
    {
        for (const QString& name : subfolders) {
            bool isNumber = false;
            m_groups.push_back({name, name.toDouble(&isNumber), 0, std::vector<double>(m_labels.size())});
            m_hasTargets &= isNumber && std::isfinite(m_groups.back().target);
        }
    }

    Answer add(int subfolder, const std::vector<float>& logits) override
    {
        Group& group = m_groups[subfolder];
        ++group.images;
        std::ranges::transform(group.sums, logits, group.sums.begin(), std::plus());
        ++m_images;
        m_error += std::abs(logits[0] - group.target);
        return {m_labels[0], logits[0], std::numeric_limits<float>::quiet_NaN()};
    }

    QStringList lines() const override
    {
        QStringList lines;
        for (const Group& group : m_groups) {
            QStringList means;
            for (int i = 0; i < m_labels.size() && group.images > 0; ++i)
                means << printable(m_labels[i]) + ' ' + classScoreText(group.sums[i] / group.images, Scoring::Raw);
            lines << printable(group.name) + " (" + countText(group.images, "photo", "photos") +
                         "), mean:  " + listText(means);
        }
        if (m_hasTargets)
            lines << "Mean absolute error  " + classScoreText(m_error / m_images, Scoring::Raw);
        return lines;
    }

    QJsonObject json() const override
    {
        QJsonArray classes;
        for (const Group& group : m_groups) {
            QJsonArray means;
            for (const double sum : group.sums)
                means << (group.images > 0 ? QJsonValue(sum / group.images) : QJsonValue());
            classes << withoutAccuracy({{"folder", group.name},
                                        {"images", group.images},
                                        {"mean_outputs", means},
                                        {"index", QJsonValue::Null},
                                        {"label", QJsonValue::Null}});
        }
        return withoutAccuracy(
            {{"images", m_images},
             {"classes", classes},
             {"mean_absolute_error", m_hasTargets && m_images > 0 ? QJsonValue(m_error / m_images) : QJsonValue()}});
    }

private:
    struct Group {
        QString name;
        double target = 0;
        int images = 0;
        std::vector<double> sums;
    };

    static QJsonObject withoutAccuracy(QJsonObject object)
    {
        object["top1_accuracy"] = QJsonValue::Null;
        object["top5_accuracy"] = QJsonValue::Null;
        return object;
    }

    QStringList m_labels;
    bool m_hasTargets; ///< There is one output, and each subfolder is named by its true value.
    std::vector<Group> m_groups;
    int m_images = 0;
    double m_error = 0;
};

} // namespace

std::unique_ptr<Evaluation> makeEvaluation(Scoring scoring, const Subfolders& subfolders, const Labels& labels,
                                           const Labels& own)
{
    if (scoring == Scoring::Raw)
        return std::make_unique<Regression>(subfolders.names, labels);
    return std::make_unique<Accuracy>(scoring, subfolders, labels, own);
}

} // namespace vitrine
