#include "core/io/grids/length_unit.h"
#include "core/io/grids/text_grids.h"
#include "core/io/reading/load_context.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"
#include "core/text/table_header.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr std::size_t maxXyzPoints = std::size_t(1) << 28;

struct XyzPoint {
    double x;
    double y;
    float z;
    std::uint32_t line;
};

struct XyzLayout {
    char separator = ' ';
    std::size_t firstLine = 0;
    std::array<std::size_t, 3> columns{0, 1, 2};
    QString xUnit = {};
    QString yUnit = {};
    QString zUnit = {};
};

std::optional<double> xyzNumber(const std::string &cell)
{
    if (const auto number = parseNumber(cell))
        return number;
    if (cell.empty() || toQString(cell).endsWith("nan", Qt::CaseInsensitive) || cell == "NA")
        return NAN;
    return {};
}

std::optional<char> separatorOfPoint(std::string_view line)
{
    for (const char separator : {';', '\t', ',', ' '}) {
        const std::vector<std::string> cells = splitCsvLine(line.substr(0, 200), separator);
        if (cells.size() == 3 && parseNumber(cells[1]) && xyzNumber(cells[0])
            && xyzNumber(cells[2]))
            return separator;
    }
    return {};
}

/// Columns come as x, y and z unless a header names them otherwise.
void readXyzHeader(std::string_view line, XyzLayout &layout)
{
    TableHeader header;
    for (const std::string &cell :
         splitCsvLine(line.substr(line.starts_with('#') ? 1 : 0), layout.separator))
        header.addColumn(toQString(cell));
    const auto x = header.find({"x", "lon", "long", "longitude", "easting", "east"});
    const auto y = header.find({"y", "lat", "latitude", "northing", "north"});
    if (!x || !y || header.names.size() != 3)
        return;
    layout.columns = {*x, *y, 3 - *x - *y};
    layout.yUnit = header.units[qsizetype(*y)];
    layout.xUnit = header.names[qsizetype(*y)].startsWith("lat") || layout.yUnit.startsWith("deg")
                       ? "degrees"
                       : header.units[qsizetype(*x)];
    layout.zUnit = header.units[qsizetype(layout.columns[2])];
}

std::optional<XyzLayout> findXyzLayout(std::span<const Line> head)
{
    constexpr std::size_t mostTitleLines = 30;
    constexpr std::size_t pointsToBeSure = 4;
    std::optional<XyzLayout> layout;
    std::string_view lastTitle;
    std::size_t titles = 0;
    std::size_t points = 0;
    for (const Line &line : head) {
        if (line.text.find_first_not_of(" \t,;") == std::string_view::npos)
            continue;
        const auto separator = separatorOfPoint(line.text);
        if (separator && !layout) {
            layout = XyzLayout{*separator, line.number, {0, 1, 2}};
            readXyzHeader(lastTitle, *layout);
        }
        if (separator && ++points == pointsToBeSure)
            return layout;
        if (!separator && (layout || ++titles > mostTitleLines))
            return {};
        lastTitle = line.text;
    }
    return {};
}

std::vector<XyzPoint> readPoints(TextInput &input, const XyzLayout &layout)
{
    std::vector<XyzPoint> points;
    readCsv(input, layout.separator, layout.firstLine, [&](auto cells, std::size_t line) {
        if (cells[0].starts_with('#'))
            return;
        const auto number = [&](std::size_t axis) {
            return cells.size() == 3 ? xyzNumber(cells[layout.columns[axis]]) : std::nullopt;
        };
        const double x = number(0).value_or(NAN);
        const double y = number(1).value_or(NAN);
        const auto z = number(2);
        if (!z || !(std::abs(x) < 1e15 && std::abs(y) < 1e15))
            input.fail(line, "this is not three numbers, x, y and z, like the lines above it.");
        if (points.size() == maxXyzPoints)
            input.fail(QString("there are more than %1 points, the limit for this format. Convert "
                               "them with gdal_translate.")
                           .arg(maxXyzPoints));
        points.push_back({x, y, clampedToFloat(*z), std::uint32_t(line)});
    });
    return points;
}

[[noreturn]] void refuseScattered(const LoadContext &context, const QString &evidence)
{
    throw ScatteredPoints(
        QString(
            "%1: the points are scattered, not a grid (%2). The operation grid makes one of them.")
            .arg(context.path, evidence));
}

struct Lattice {
    double first = 0;
    double step = 1;
    double count = 1;

    double indexOf(double value) const { return (value - first) / step; }
};

/// Printed coordinates are rounded, so the step comes from the whole span and not from one gap.
Lattice latticeOf(const std::vector<XyzPoint> &points, double XyzPoint::*axis)
{
    std::vector<double> values;
    for (const XyzPoint &point : points) {
        if (values.empty() || values.back() != point.*axis)
            values.push_back(point.*axis);
    }
    std::sort(values.begin(), values.end());
    std::vector<double> gaps;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i] - values[i - 1] > 1e-12 * std::abs(values[i]))
            gaps.push_back(values[i] - values[i - 1]);
    }
    if (gaps.empty())
        return {};
    const auto median = gaps.begin() + (std::ssize(gaps) - 1) / 2;
    std::nth_element(gaps.begin(), median, gaps.end());
    double steps = 0;
    for (const double gap : gaps)
        steps += std::round(gap / *median);
    return {values.front(), (values.back() - values.front()) / steps, steps + 1};
}

} // namespace

bool isXyzGrid(std::span<const Line> head)
{
    return findXyzLayout(head).has_value();
}

std::shared_ptr<GridSource> readXyzGrid(TextInput &input, LoadContext &context)
{
    constexpr double mostNodesPerPoint = 20;
    const XyzLayout layout = findXyzLayout(input.head()).value_or(XyzLayout());
    const std::vector<XyzPoint> points = readPoints(input, layout);
    const Lattice east = latticeOf(points, &XyzPoint::x);
    const Lattice north = latticeOf(points, &XyzPoint::y);
    for (const XyzPoint &point : points) {
        const auto isOff = [](double index) {
            return !(std::abs(index - std::round(index)) < 0.1);
        };
        if (east.count > 1 && north.count > 1
            && (isOff(east.indexOf(point.x)) || isOff(north.indexOf(point.y))))
            refuseScattered(context,
                            QString("line %1 is off the spacing of the others").arg(point.line));
    }
    if (!(east.count * north.count <= mostNodesPerPoint * double(points.size())))
        refuseScattered(context, QString("%1 points would lie on %2×%3 nodes")
                                     .arg(points.size())
                                     .arg(east.count)
                                     .arg(north.count));
    checkGridSize(east.count, north.count, context);

    RasterFacts facts = factsOfTextGrid(context);
    facts.columns = std::int64_t(east.count);
    facts.rows = std::int64_t(north.count);
    const double xPerY =
        metresPerUnit(layout.yUnit).value_or(NAN) / metresPerUnit(layout.xUnit).value_or(NAN);
    const double toX = std::isnan(xPerY) ? 1 : xPerY;
    facts.placement =
        Placement{{east.first, north.first * toX}, {east.step, 0}, {0, north.step * toX}};
    facts.xyUnits = layout.xUnit;
    facts.zUnit = layout.zUnit;
    std::vector<float> heights(std::size_t(facts.columns * facts.rows), NAN);
    for (const XyzPoint &point : points) {
        float &height = heights[std::lround(north.indexOf(point.y)) * facts.columns
                                + std::lround(east.indexOf(point.x))];
        if (!std::isnan(height) && height != point.z)
            input.fail(point.line, "an earlier line gives this place another height. Keep one.");
        height = point.z;
    }
    auto reader = [heights = std::move(heights),
                   columns = facts.columns](const GridWindow &window, std::span<double> values) {
        for (std::int64_t row = 0; row < window.rows; ++row)
            std::copy_n(&heights[(window.row + row) * columns + window.column], window.columns,
                        &values[row * window.columns]);
    };
    return interpretRaster(std::move(facts), std::move(reader), context);
}

} // namespace tellurion
