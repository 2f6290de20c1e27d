#pragma once

#include <QMap>
#include <QStringList>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

/// The arrays and attributes of HDF5 and of netCDF-3 in one form, so that the CF conventions are
/// read in one place.
namespace tellurion {

struct Attributes {
    struct Value {
        std::optional<QString> text = {};
        std::vector<double> numbers = {};
        bool isFloat = false;
    };

    /// By name; a missing one has neither text nor numbers.
    std::function<Value(const char *name)> find = [](const char *) { return Value(); };

    std::function<QStringList()> names = [] { return QStringList(); };

    QString text(const char *name) const { return find(name).text.value_or(QString()); }
    std::vector<double> numbers(const char *name) const { return find(name).numbers; }
    std::optional<double> number(const char *name) const
    {
        const std::vector<double> all = numbers(name);
        return all.empty() ? std::nullopt : std::optional(all.front());
    }
};

using Extent = std::vector<std::uint64_t>;

QString joinedSides(const auto &shape, const QString &separator)
{
    QStringList sides;
    for (const std::uint64_t side : shape)
        sides << QString::number(side);
    return sides.join(separator);
}

inline QString pathIn(const QString &groupPath, const QString &name)
{
    return (groupPath == "/" ? groupPath : groupPath + '/') + name;
}

struct Variable {
    QString path; ///< "/group/name"
    Extent shape;
    bool isNumeric = false;
    bool isInteger = false;
    std::size_t elementBytes = 0;
    Attributes attributes;
    /// For each dimension that has a name, the path at which its coordinates are, if it has any.
    QStringList axes;
    QStringList files; ///< other than the one that was opened, that hold it or its values
    /// How many bytes of values the file holds. Empty if other files hold them.
    std::optional<double> storedBytes;
    /// Fills `values` with a block, last dimension fastest. One thread at a time. Throws Error.
    std::function<void(const Extent &start, const Extent &count, std::span<double> values)> read;

    QString name() const { return path.section('/', -1); }
    QString groupPath() const { return '/' + path.section('/', 1, -2); }
};

class VariableFile {
public:
    virtual ~VariableFile() = default;

    /// Empty if there is no array of that path. Throws Error.
    virtual std::optional<Variable> variable(const QString &path) const = 0;
    /// Of an array or a group; none if there is no such thing.
    virtual Attributes attributesOf(const QString &path) const = 0;
    /// Where a soft or external link points; else empty.
    virtual QString targetOf(const QString & /*path*/) const { return {}; }
    /// The same for all paths that lead to one group.
    virtual QString identityOf(const QString &path) const { return path; }
    /// The fields of a compound dataset that hold numbers.
    virtual QStringList fieldsOf(const QString & /*path*/) const { return {}; }
    /// Of a dataset that holds one text; else empty.
    virtual QString textOf(const QString & /*path*/) const { return {}; }
    virtual QStringList namesIn(const QString &groupPath) const = 0;
    /// The same file, opened anew. It can be called after this one has gone, from any thread.
    virtual std::function<std::unique_ptr<VariableFile>()> opener() const = 0;

    /// Empty unless it holds numbers along one dimension or more. The path may be empty.
    std::optional<Variable> numericArray(const QString &path) const
    {
        const std::optional<Variable> found = path.isEmpty() ? std::nullopt : variable(path);
        return found && found->isNumeric && !found->shape.empty() ? found : std::nullopt;
    }
    /// The paths in a group, or of a compound dataset's fields.
    QStringList childrenOf(const QString &path) const
    {
        QStringList paths = namesIn(path) + fieldsOf(path);
        for (QString &name : paths)
            name = pathIn(path, name);
        return paths;
    }
};

} // namespace tellurion
