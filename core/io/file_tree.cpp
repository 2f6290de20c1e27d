#include "core/io/file_tree.h"

#include "core/io/grids/cf_grid.h"
#include "core/io/grids/cf_swath.h"
#include "core/io/grids/hdf5_variables.h"
#include "core/io/grids/netcdf3.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/points/point_readers.h"
#include "core/io/reading/load_context.h"

#include <QJsonArray>
#include <QSet>

#include <cmath>

namespace tellurion {
namespace {

QJsonValue jsonOfAttribute(const Attributes::Value &value)
{
    if (value.text)
        return *value.text;
    QJsonArray numbers;
    for (const double number : value.numbers)
        numbers << (std::isfinite(number) ? QJsonValue(number) : QString::number(number));
    return numbers.size() == 1 ? numbers.first()
           : numbers.isEmpty() ? QJsonValue()
                               : QJsonValue(numbers);
}

} // namespace

QJsonObject TreeNode::toJson() const
{
    QJsonArray sides;
    for (const std::uint64_t side : shape)
        sides << double(side);
    return {{"path", path},
            {"kind", kind},
            {"shape", kind == "dataset" ? sides : QJsonValue()},
            {"type", type.isEmpty() ? QJsonValue() : type},
            {"attributes", attributes}};
}

QStringList TreeNode::attributeLines() const
{
    constexpr int longest = 200;
    QStringList lines;
    for (const QString &name : attributes.keys()) {
        const QString text = attributes[name].toVariant().toStringList().join(", ");
        const QString line =
            name + " = "
            + (text.isEmpty() ? attributes[name].toVariant().toString() : text).simplified();
        lines << (line.size() > longest ? line.left(longest) + "…" : line);
    }
    return lines;
}

FileTree::FileTree(const QString &path) : m_path(path), m_file(openNetCdf3(path))
{
    if (!m_file && !isHdf5File(path))
        throw Error(path + ": only HDF5 and netCDF files have a tree.");
    if (!m_file)
        m_file = std::make_unique<Hdf5Variables>(hdf5::openFile(path));
}

QStringList FileTree::childrenOf(const QString &path) const
{
    return m_file->targetOf(path).isEmpty() ? m_file->childrenOf(path) : QStringList();
}

TreeNode FileTree::node(const QString &path) const
{
    if (const QString target = m_file->targetOf(path); !target.isEmpty())
        return {path, "link", {}, target};
    const std::optional<Variable> variable = m_file->variable(path);
    TreeNode found{path, variable ? "dataset" : "group"};
    const Attributes attributes = variable ? variable->attributes : m_file->attributesOf(path);
    for (const QString &name : attributes.names())
        found.attributes[name] = jsonOfAttribute(attributes.find(name.toUtf8()));
    if (variable) {
        found.shape = variable->shape;
        found.type = variable->isNumeric ? (variable->isInteger ? "integer" : "float")
                                               + QString::number(8 * variable->elementBytes)
                     : m_file->fieldsOf(path).isEmpty() ? "other"
                                                        : "compound";
    }
    return found;
}

void FileTree::walk(const std::function<void(const TreeNode &)> &visit, Task &task) const
{
    QSet<QString> entered;
    for (QStringList waiting{"/"}; !waiting.isEmpty();) {
        task.throwIfCancelled();
        const TreeNode found = node(waiting.takeLast());
        visit(found);
        const qsizetype before = entered.size();
        if (found.kind == "group")
            entered << m_file->identityOf(found.path);
        if (entered.size() > before || found.type == "compound") {
            const QStringList children = childrenOf(found.path);
            std::copy(children.rbegin(), children.rend(), std::back_inserter(waiting));
        }
    }
}

std::optional<FileTree::Layout> FileTree::layoutOf(const QString &path) const
{
    const std::optional<Variable> variable = m_file->numericArray(path);
    if (!variable || longDimensions(variable->shape).size() < 2
        || std::ranges::count(variable->shape, 0U) > 0)
        return {};
    Task unheard;
    LoadContext context{{m_path}, m_path, path, unheard, {}};
    const std::optional<SwathPlaces> swath = findSwathPlaces(*m_file, *variable, context);
    const GridSlice slice = sliceOf(
        *m_file, *variable, {}, swath ? std::optional(swath->dimensions) : std::nullopt, context);
    Layout layout{slice.dimensions, slice.time, {}};
    for (const QString &axis : variable->axes)
        layout.names << (axis.isEmpty() ? QString::number(layout.names.size())
                                        : axis.section('/', -1));
    return layout;
}

QStringList FileTree::usesOf(const QString &path) const
{
    const std::optional<Variable> variable = m_file->numericArray(path);
    if (!variable)
        return {};
    QStringList uses = layoutOf(path) ? QStringList{"terrain", "values"} : QStringList();
    if (channelDimensionOf(*variable))
        uses.prepend("image");
    if (hasPointCoordinates(*m_file, path))
        uses.insert(heightsOfIcesat2(*m_file).isEmpty() ? uses.size() : 0, "points");
    return uses;
}

Glimpse FileTree::glimpse(const QString &path, Extent start, Task &task) const
{
    constexpr std::uint64_t mostAlong = 512;
    constexpr std::uint64_t longestRow = 1 << 24;
    const std::optional<Variable> variable = m_file->numericArray(path);
    if (!variable || longDimensions(variable->shape).empty()
        || std::ranges::count(variable->shape, 0U) > 0)
        return {};
    const std::optional<Layout> layout = layoutOf(path);
    const int across = layout ? layout->map.column : longDimensions(variable->shape).front();
    const std::uint64_t rows = layout ? variable->shape[layout->map.row] : 1;
    start.resize(variable->shape.size());
    Extent count(start.size(), 1);
    count[across] = std::min(variable->shape[across], longestRow);
    Glimpse found{.columnStride = (count[across] - 1) / (layout ? mostAlong : 8 * mostAlong) + 1};
    const std::vector<double> fill = variable->attributes.numbers("_FillValue");
    std::vector<double> line(count[across]);
    for (std::uint64_t row = 0; row < rows; row += (rows - 1) / mostAlong + 1, ++found.rows) {
        task.throwIfCancelled();
        if (layout)
            start[layout->map.row] = row;
        variable->read(start, count, line);
        for (std::uint64_t i = 0; i < line.size(); i += found.columnStride)
            found.values.push_back(
                std::ranges::count(fill, line[i]) > 0 || !(std::abs(line[i]) < 9e19) ? NAN
                                                                                     : line[i]);
    }
    found.columns = int(found.values.size()) / found.rows;
    return found;
}

} // namespace tellurion
