#include "gui/views/folder/JudgedPhotos.h"

#include "gui/engine/Photo.h"
#include "gui/views/parts/Pointer.h"

#include <map>
#include <numeric>

namespace vitrine {
namespace {

constexpr double leastMatrixCell = 22;
constexpr int otherAnswer = -1;

using AnswerCounts = std::map<std::pair<int, int>, int>; ///< By label and answer.

std::function<void(Scene&)> filterTo(const QString& label, const QString& answer, PhotoFilter filter = PhotoFilter::All)
{
    return [=](Scene& scene) {
        FigureSpec& figure = scene.figure;
        const bool isOn = figure.labelled == label && figure.predicted == answer && figure.photoFilter == filter;
        figure.labelled = isOn ? QString() : label;
        figure.predicted = isOn ? QString() : answer;
        figure.photoFilter = isOn ? PhotoFilter::All : filter;
    };
}

void drawCommonestAnswers(const Surface& surface, const QRectF& area, const Judgements& all, const AnswerCounts& counts,
                          const FigureSpec& spec)
{
    constexpr double pitch = 26;
    std::vector<std::pair<std::pair<int, int>, int>> rows(counts.begin(), counts.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
    for (int i = 0; i < std::ssize(rows) && (i + 1) * pitch <= area.height(); ++i) {
        const QString label = all.labels.value(rows[i].first.first);
        const QString answer = all.classes.value(rows[i].first.second);
        const QString words = isolated(label) + (label.isEmpty() || answer.isEmpty() ? "" : " → ") + isolated(answer);
        const QRectF rect(area.left(), area.top() + i * pitch, area.width(), pitch - 3);
        const QString count = countText(rows[i].second);
        surface.figure.box(
            {rect.topLeft(), QSizeF(std::max(4.0, rect.width() * rows[i].second / rows[0].second), rect.height())}, 4,
            surface.colours.tint);
        if (spec.labelled == label && spec.predicted == answer)
            surface.figure.box(rect, 4, {}, surface.colours.text, 1.5);
        const double taken =
            surface.figure.text({rect.right() - 6, rect.center().y()}, count, surface.plain(), Align::Right);
        surface.figure.text({rect.left() + 6, rect.center().y()}, words, surface.plain(), Align::Left,
                            rect.width() - taken - 18);
        addTileHotspot(surface, rect, {}, filterTo(label, answer));
    }
}

/// Where not all labels fit, it has those that are wrong most often.
class ConfusionMatrix {
public:
    ConfusionMatrix(const Surface& surface, const QRectF& area, const Judgements& all, const AnswerCounts& counts)
        : m_surface(surface), m_area(area), m_all(all), m_totals(all.labels.size()), m_rows(all.labels.size())
    {
        std::vector<int> wrong(m_rows.size());
        for (const auto& [cell, count] : counts) {
            m_totals[cell.first] += count;
            wrong[cell.first] += all.truths[cell.first] == cell.second ? 0 : count;
        }
        std::iota(m_rows.begin(), m_rows.end(), 0);
        std::ranges::stable_sort(m_rows, std::greater(), [&](int label) { return wrong[label]; });
        const double room = std::min(area.height() - 2 * heading, 0.7 * area.width() - leastMatrixCell);
        m_rows.resize(std::clamp(int(room / leastMatrixCell), 1, int(m_rows.size())));
        std::ranges::sort(m_rows);
        for (const int label : m_rows)
            if (!m_columns.contains(all.truths[label]))
                m_columns << all.truths[label];
        for (const auto& [cell, count] : counts) {
            if (!std::ranges::binary_search(m_rows, cell.first))
                continue;
            const int answer = m_columns.contains(cell.second) ? cell.second : otherAnswer;
            if (!m_columns.contains(answer))
                m_columns << answer;
            m_counts[{cell.first, answer}] += count;
        }

        double widest = 0;
        for (const int label : m_rows)
            widest = std::max(widest, textWidth(all.labelName(label), {13}));
        m_names = std::min(widest + 28, std::max(0.3 * area.width(), area.width() - 44.0 * double(m_columns.size())));
        const double across = std::floor(std::min(110.0, (area.width() - m_names) / double(m_columns.size())));
        m_cell = {across, std::floor(std::clamp((area.height() - 2 * heading) / double(m_rows.size()), 1.0, across))};
        m_isNumbered = across < std::min(widest, 56.0) + 4;
    }

    void draw(const FigureSpec& spec) const
    {
        Figure& figure = m_surface.figure;
        for (int column = 0; column < m_columns.size(); ++column) {
            const int answer = m_columns[column];
            const QString name = answer == otherAnswer ? (m_cell.width() < 36 ? "…" : "other")
                                 : m_isNumbered        ? QString::number(column + 1)
                                                       : isolated(m_all.classes[answer]);
            figure.text({cell(0, column).center().x(), m_area.top() + 8}, name, m_surface.muted(12), Align::Centre,
                        m_cell.width() - 2);
        }
        for (int row = 0; row < std::ssize(m_rows); ++row) {
            const QString label = m_all.labels[m_rows[row]];
            const QRectF name(m_area.left(), cell(row, 0).top(), m_names - 6, m_cell.height() - 2);
            const double number = m_isNumbered ? 18 : 0;
            if (m_isNumbered)
                figure.text({name.right(), name.center().y()},
                            QString::number(m_columns.indexOf(m_all.truths[m_rows[row]]) + 1), m_surface.muted(12),
                            Align::Right);
            figure.text({name.right() - number, name.center().y()}, isolated(m_all.labelName(m_rows[row])),
                        spec.labelled == label ? m_surface.strong() : m_surface.plain(), Align::Right,
                        name.width() - number);
            addTileHotspot(m_surface, name,
                           {.heading = label, .value = countText(m_totals[m_rows[row]], "photo", "photos")},
                           filterTo(label, {}));
            for (int column = 0; column < m_columns.size(); ++column)
                drawCell(cell(row, column), m_rows[row], m_columns[column], spec);
        }
        const QString note =
            std::ssize(m_rows) < m_all.labels.size()
                ? QString("The worst %1 of %2 labels").arg(m_rows.size()).arg(countText(m_all.labels.size()))
                : QString("Labels down, and answers across");
        figure.text({m_area.left(), cell(int(m_rows.size()), 0).top() + 12}, note, m_surface.muted(12), Align::Left,
                    m_area.width());
    }

private:
    static constexpr double heading = 20;

    QRectF cell(int row, int column) const
    {
        return {m_area.topLeft() + QPointF(m_names + column * m_cell.width(), heading + row * m_cell.height()),
                m_cell - QSizeF(2, 2)};
    }

    void drawCell(const QRectF& rect, int label, int answer, const FigureSpec& spec) const
    {
        const Theme& colours = m_surface.colours;
        const int count = m_counts.contains({label, answer}) ? m_counts.at({label, answer}) : 0;
        if (count == 0)
            return m_surface.figure.box(rect, 4, withAlpha(colours.field, 0.6));
        // Neither light nor dark digits can be read on the middle strengths, so those are passed over.
        const double share = double(count) / m_totals[label];
        const bool isStrong = share > 0.6;
        m_surface.figure.box(rect, 4,
                             withAlpha(answer == m_all.truths[label] ? colours.accent : colours.error,
                                       isStrong ? 0.6 + 0.4 * share : 0.14 + 0.45 * share));
        const TextStyle style{rect.height() > 56 ? 18 : 13, isStrong ? colours.onAccent : colours.text, QFont::Medium};
        const QString digits = QString::number(count);
        m_surface.figure.text(
            rect.center(),
            textWidth(digits, style) > rect.width() && count >= 1000 ? QString("%1k").arg(count / 1000) : digits, style,
            Align::Centre, rect.width() + 2);

        const QString name = m_all.classes.value(answer);
        const PhotoFilter filter = answer == otherAnswer ? PhotoFilter::Mistakes : PhotoFilter::All;
        if (spec.labelled == m_all.labels[label] && spec.predicted == name &&
            (answer != otherAnswer || spec.photoFilter == filter))
            m_surface.figure.box(rect.adjusted(-1, -1, 1, 1), 5, {}, colours.text, 2);
        addTileHotspot(m_surface, rect,
                       {.heading = "Labelled “" + m_all.labelName(label) + "”",
                        .value = countText(count, "photo", "photos"),
                        .note = answer == otherAnswer ? "taken for other classes" : "taken for “" + name + "”"},
                       filterTo(m_all.labels[label], name, filter));
    }

    const Surface& m_surface;
    QRectF m_area;
    const Judgements& m_all;
    std::vector<int> m_totals; ///< By label.
    std::vector<int> m_rows;   ///< Labels.
    QList<int> m_columns;      ///< Answers.
    AnswerCounts m_counts;
    double m_names = 0; ///< The width of the rows' names.
    QSizeF m_cell;
    bool m_isNumbered = false; ///< The columns have no room for names.
};

QString filterWords(const FigureSpec& spec)
{
    QStringList words;
    if (!spec.labelled.isEmpty())
        words << "labelled “" + isolated(spec.labelled) + "”";
    if (!spec.predicted.isEmpty())
        words << "taken for “" + isolated(spec.predicted) + "”";
    if (spec.photoFilter != PhotoFilter::All)
        words << (spec.photoFilter == PhotoFilter::Mistakes ? "wrong" : "unsure");
    return words.join(", ");
}

} // namespace

void drawConfusion(const Surface& surface, const QRectF& area, const Judgements& all, const FigureSpec& spec)
{
    AnswerCounts counts;
    for (const Judgements::Entry& entry : all.entries)
        ++counts[{entry.label, all.scoring == Scoring::Raw ? -1 : entry.guess}];
    if (all.isGraded())
        ConfusionMatrix(surface, area, all, counts).draw(spec);
    else
        drawCommonestAnswers(surface, area, all, counts, spec);
}

GalleryItem galleryItemOf(const Judgements& all, const Judgements::Entry& entry)
{
    const QString name = photoTitle(all.photos[entry.photo]);
    const QString label = all.labelName(entry.label);
    if (entry.guess < 0)
        return {name, label, isolated(name)};
    const QString score = all.scoring == Scoring::Raw ? classScoreText(entry.score, all.scoring)
                                                      : QString("%1%").arg(qRound(100 * entry.score));
    return {name, label, (label.isEmpty() ? "" : "→ ") + isolated(all.classes[entry.guess]), score, all.isWrong(entry)};
}

void drawJudgedPhotos(const Surface& surface, const QRectF& area, const Judgements& all, const FigureSpec& spec,
                      const GallerySource& source)
{
    std::vector<Judgements::Entry> chosen = all.filtered(spec);
    const GalleryPlan plan(area.adjusted(0, 28, 0, 0), int(chosen.size()), spec.firstShown);
    all.sortPart(chosen, plan.first, plan.count, spec.photoOrder, source.likeness);
    const std::vector<Judgements::Entry> shown(chosen.begin() + plan.first, chosen.begin() + plan.first + plan.count);

    const QString filters = filterWords(spec);
    QRectF line(area.topLeft(), QSizeF(area.width(), 22));
    if (surface.isLive && !filters.isEmpty())
        line.setRight(drawButton(surface, line, Align::Right, "Show all", filterTo({}, {})).left() - 8);
    surface.figure.text({line.left(), line.center().y()}, plan.rangeText() + (filters.isEmpty() ? "" : ": " + filters),
                        surface.plain(13, QFont::Medium), Align::Left, line.width());

    std::vector<GalleryItem> items;
    for (const Judgements::Entry& entry : shown)
        items.emplace_back(galleryItemOf(all, entry)).open = source.opener(entry);
    drawGallery(surface, plan, items, source.tiles(shown, plan.tile(0).width()));
}

} // namespace vitrine
