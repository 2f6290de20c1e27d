#pragma once

#include "core/terrain/terrain.h"

#include <functional>
#include <random>

namespace tellurion::test {

/// A grid with its heights at hand, row by row.
struct TestGrid : GridSource {
    GridDescription grid;
    std::vector<float> heights;

    TestGrid(int columns, int rows, const std::function<float(int, int)> &heightAt,
             double cellMetres = 10)
    {
        grid = {"test", columns, rows, {}, {}};
        grid.georeference.origin = {500000, 4100000};
        grid.georeference.columnStep = {cellMetres, 0};
        grid.georeference.rowStep = {0, -cellMetres};
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns; ++x)
                heights.push_back(heightAt(x, y));
        }
    }

    float &at(std::int64_t column, std::int64_t row)
    {
        return heights[row * grid.columns + column];
    }

    /// Spreads the grid over a whole body, with samples at the centres or the corners of its cells.
    void makeGlobal(bool onCorners)
    {
        const double stepX = 360.0 / double(grid.columns - int(onCorners));
        const double stepY = 180.0 / double(grid.rows - int(onCorners));
        const double inset = onCorners ? 0 : 0.5;
        placeInDegrees({-180 + inset * stepX, 90 - inset * stepY}, stepX, stepY);
    }

    void placeInDegrees(MapPoint origin, double stepX, double stepY)
    {
        grid.georeference.isDegrees = true;
        grid.georeference.origin = origin;
        grid.georeference.columnStep = {stepX, 0};
        grid.georeference.rowStep = {0, -stepY};
    }

    std::shared_ptr<const Terrain> terrain() const { return Terrain::inMemory(grid, heights); }

    const GridDescription &description() const override { return grid; }

    void read(const GridWindow &window, std::span<float> heightsMetres) override
    {
        for (std::int64_t y = 0; y < window.rows; ++y)
            std::copy_n(&at(window.column, window.row + y), window.columns,
                        &heightsMetres[y * window.columns]);
    }
};

/// Rolling ground within about 500 m of 0, with noise, spikes, a cliff and, if asked, holes.
inline TestGrid ruggedGrid(int columns, int rows, std::mt19937 &random, bool hasHoles)
{
    const auto uniform = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    const double wave = uniform(0.01, 0.08);
    const double noise = std::pow(10, uniform(-2, 0.5));
    const double cliffColumn = uniform(0, columns);
    const double cliffSlant = uniform(-1, 1);
    const double cliff = std::max(uniform(-80, 80), 0.0);
    TestGrid grid(columns, rows, [&](int x, int y) {
        return float(150 * std::sin(wave * x) * std::cos(0.7 * wave * y) + uniform(-noise, noise)
                     + (x + cliffSlant * y > cliffColumn ? cliff : 0));
    });
    for (int i = 0; i < 8; ++i) {
        // Every other spike stands where patches meet.
        const int mask = i % 2 == 0 ? ~0 : ~31;
        grid.at(int(uniform(0, columns)) & mask, int(uniform(0, rows))) +=
            float(uniform(-250, 250));
    }
    for (int i = 0; hasHoles && i < 5; ++i) {
        const double x0 = uniform(0, columns);
        const double y0 = uniform(0, rows);
        const double radius = std::pow(10, uniform(-0.2, 1.8));
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columns; ++x) {
                if ((x - x0) * (x - x0) + (y - y0) * (y - y0) < radius * radius)
                    grid.at(x, y) = std::numeric_limits<float>::quiet_NaN();
            }
        }
    }
    return grid;
}

} // namespace tellurion::test
