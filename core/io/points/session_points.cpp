#include "core/base/error.h"
#include "core/io/points/point_readers.h"
#include "core/io/pyramids/pyramid_file.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

void writePoints(hid_t group, const PointSet &points, Task &task)
{
    hdf5::setAttribute(group, "name", points.name);
    hdf5::setIntegerAttribute(group, "has_heights", points.hasHeights ? 1 : 0);
    writePyramid(hdf5::createGroup(group, "frame"), *asGridSource(points.frame), task);
    hdf5::writeArray(group, "x", points.x.data(), {points.size()}, {});
    hdf5::writeArray(group, "y", points.y.data(), {points.size()}, {});
    int number = 0;
    for (const PointSet::Column &column : points.columns) {
        const hdf5::Handle values =
            hdf5::writeArray(group, QString("column_%1").arg(number++), column.values.data(),
                             {points.size()}, column.quantity.unit);
        hdf5::setAttribute(values, "name", column.name);
        hdf5::setAttribute(values, "long_name", column.quantity.title);
    }
}

std::shared_ptr<const PointSet> readStoredPoints(hid_t group)
{
    PointSet points{hdf5::textAttribute(group, "name").value_or(QString()),
                    hdf5::readArray<double>(hdf5::open(group, "x"), PointSet::mostPoints),
                    hdf5::readArray<double>(hdf5::open(group, "y"), PointSet::mostPoints),
                    {},
                    hdf5::numberAttribute(group, "has_heights") == 1};
    const auto areWhole = [&](const auto &numbers) {
        return numbers.size() == points.size()
               && std::ranges::all_of(numbers, [](double one) { return std::isfinite(one); });
    };
    bool isSound = points.size() > 0 && areWhole(points.x) && areWhole(points.y);
    for (int i = 0; i == 0 || hdf5::hasChild(group, QString("column_%1").arg(i)); ++i) {
        const hdf5::Handle values = hdf5::open(group, QString("column_%1").arg(i));
        const auto text = [&](const char *name) {
            return hdf5::textAttribute(values, name).value_or(QString());
        };
        points.columns.push_back({text("name"),
                                  {text("long_name"), text("units")},
                                  hdf5::readArray<float>(values, PointSet::mostPoints)});
        isSound = isSound && points.columns.back().values.size() == points.size();
    }
    if (!isSound || !areWhole(points.columns.front().values))
        throw Error(hdf5::describe(group) + ": the points are damaged.");
    return PointSet::of(std::move(points), openPyramid(hdf5::open(group, "frame"))->georeference());
}

} // namespace tellurion
