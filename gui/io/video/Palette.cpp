// giflib's own quantiser sees five bits a channel and leaves photos blotchy. This one splits the colours where they
// vary most, and then refines the groups by k-means.

#include "gui/io/video/Palette.h"

#include "core/base/Parallel.h"

#include <Eigen/Core>

#include <algorithm>

namespace vitrine {
namespace {

constexpr int colourCells = 1 << 18;
constexpr int refinements = 6;

int cellOf(QRgb pixel)
{
    return (qRed(pixel) >> 2) << 12 | (qGreen(pixel) >> 2) << 6 | qBlue(pixel) >> 2;
}

struct ColourSum {
    Eigen::Array3d total = Eigen::Array3d::Zero();
    double weight = 0;

    void add(const Eigen::Array3d& colour, double count)
    {
        total += colour * count;
        weight += count;
    }
    Eigen::Array3d mean() const { return total / weight; }
};

// The pixels in one cell of the colour cube.
struct Shade {
    Eigen::Array3d colour;
    double weight;
    int cell;
    int group = 0;
};

std::vector<Shade> shadesOf(std::span<const QRgb> pixels)
{
    std::vector<ColourSum> cells(colourCells);
    for (const QRgb pixel : pixels)
        cells[cellOf(pixel)].add(Eigen::Array3i(qRed(pixel), qGreen(pixel), qBlue(pixel)).cast<double>(), 1);
    std::vector<Shade> shades;
    for (int cell = 0; cell < colourCells; ++cell) {
        if (cells[cell].weight > 0)
            shades.push_back({cells[cell].mean(), cells[cell].weight, cell});
    }
    return shades;
}

struct ShadeGroup {
    explicit ShadeGroup(std::span<Shade> members) : shades(members)
    {
        ColourSum sum;
        for (const Shade& shade : shades)
            sum.add(shade.colour, shade.weight);
        mean = sum.mean();
        for (const Shade& shade : shades)
            spread += (shade.colour - mean).square() * shade.weight;
    }

    std::span<Shade> shades;
    Eigen::Array3d mean;
    Eigen::Array3d spread = Eigen::Array3d::Zero();
};

// One centre a row.
Eigen::ArrayX3f splitIntoCentres(std::vector<Shade>& shades, int size)
{
    std::vector<ShadeGroup> groups{ShadeGroup(shades)};
    while (std::ssize(groups) < size) {
        ShadeGroup& widest =
            *std::ranges::max_element(groups, {}, [](const auto& group) { return group.spread.sum(); });
        int channel = 0;
        widest.spread.maxCoeff(&channel);
        const std::span<Shade> members = widest.shades;
        const auto upper = std::partition(members.begin(), members.end(), [&](const Shade& shade) {
            return shade.colour[channel] < widest.mean[channel];
        });
        if (upper == members.begin() || upper == members.end())
            break;
        widest = ShadeGroup({members.begin(), upper});
        groups.emplace_back(std::span(upper, members.end()));
    }
    Eigen::ArrayX3f centres(groups.size(), 3);
    for (int group = 0; group < centres.rows(); ++group)
        centres.row(group) = groups[group].mean.cast<float>();
    return centres;
}

void assignToCentres(std::vector<Shade>& shades, const Eigen::ArrayX3f& centres)
{
    constexpr int parts = 16;
    parallelFor(parts, [&](int part) {
        Eigen::ArrayXf distances(centres.rows());
        for (auto index = shades.size() * part / parts; index < shades.size() * (part + 1) / parts; ++index) {
            const Eigen::Array3f colour = shades[index].colour.cast<float>();
            distances = (centres.col(0) - colour[0]).square() + (centres.col(1) - colour[1]).square() +
                        (centres.col(2) - colour[2]).square();
            distances.minCoeff(&shades[index].group);
        }
    });
}

void moveCentres(const std::vector<Shade>& shades, Eigen::ArrayX3f& centres)
{
    std::vector<ColourSum> sums(centres.rows());
    for (const Shade& shade : shades)
        sums[shade.group].add(shade.colour, shade.weight);
    for (const Shade& shade : shades)
        centres.row(shade.group) = sums[shade.group].mean().cast<float>();
    // A flat colour stays exact, so that a figure's background matches the slide behind it.
    for (const Shade& shade : shades) {
        if (2 * shade.weight > sums[shade.group].weight)
            centres.row(shade.group) = shade.colour.cast<float>();
    }
}

} // namespace

Palette::Palette(std::span<const QRgb> pixels, int size) : m_indexOfCell(colourCells)
{
    std::vector<Shade> shades = shadesOf(pixels);
    if (shades.empty())
        return;
    Eigen::ArrayX3f centres = splitIntoCentres(shades, size);
    for (int round = 0; round < refinements; ++round) {
        assignToCentres(shades, centres);
        moveCentres(shades, centres);
    }
    for (const auto centre : centres.rowwise())
        m_colours.push_back(qRgb(qRound(centre[0]), qRound(centre[1]), qRound(centre[2])));
    for (const Shade& shade : shades)
        m_indexOfCell[shade.cell] = uchar(shade.group);
}

uchar Palette::indexOf(QRgb pixel) const
{
    return m_indexOfCell[cellOf(pixel)];
}

} // namespace vitrine
