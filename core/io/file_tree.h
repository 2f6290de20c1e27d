#pragma once

#include "core/io/grids/cf_axes.h"

#include <QJsonObject>

namespace tellurion {

class Task;

struct TreeNode {
    QString path;
    QString kind = {}; ///< "group", "dataset" or "link"
    Extent shape = {};
    QString type = {}; ///< "float32", "compound"; of a link, where it points
    QJsonObject attributes = {};

    QString shapeText() const { return joinedSides(shape, "×"); }
    QJsonObject toJson() const;
    /// A line for each attribute.
    QStringList attributeLines() const;
};

/// A few of a dataset's numbers, to look at.
struct Glimpse {
    int columns = 0;
    int rows = 0; ///< 1 for a dataset with one long dimension
    std::uint64_t columnStride = 1;
    std::vector<double> values = {}; ///< as stored, with NaN for declared missing ones
};

/// All that an HDF5 or netCDF file holds. It reads only what it is asked for, and follows no link
/// of itself. Safe from any thread. Everything throws Error.
class FileTree {
public:
    explicit FileTree(const QString &path);

    const QString &path() const { return m_path; }
    /// The paths in a group, or of a compound dataset's fields.
    QStringList childrenOf(const QString &path) const;
    TreeNode node(const QString &path) const;
    /// Parents first. A group that several paths lead to is entered once.
    void walk(const std::function<void(const TreeNode &)> &visit, Task &task) const;

    /// How a dataset of two dimensions or more would be opened.
    struct Layout {
        GridDimensions map;
        std::optional<int> time;
        QStringList names; ///< of all its dimensions
    };
    std::optional<Layout> layoutOf(const QString &path) const;
    /// What a dataset can be taken as, the likeliest first.
    QStringList usesOf(const QString &path) const;
    /// Of the one slice that `start` picks along the dimensions that are not the map's.
    Glimpse glimpse(const QString &path, Extent start, Task &task) const;

private:
    QString m_path;
    std::unique_ptr<VariableFile> m_file;
};

} // namespace tellurion
