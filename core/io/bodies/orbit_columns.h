#pragma once

#include "core/io/bodies/conventions.h"
#include "core/io/reading/date_column.h"

/// What tables of states and of elements share. Each throws Error for a unit that it does not know.
namespace tellurion {

/// A column, with the factor from its unit to au, days and degrees.
struct ScaledColumn {
    std::size_t column = 0;
    double factor = 1;

    static std::optional<ScaledColumn> find(const TableHeader &header, const QStringList &aliases,
                                            StateQuantity quantity, const TextInput &input);
    static std::optional<ScaledColumn>
    findAngle(const TableHeader &header, const QStringList &aliases, const TextInput &input);

    double requiredIn(RecordNumbers &record) const { return record.required(column) * factor; }
};

/// Empty for an empty cell, and for a column that the table lacks.
std::optional<double> valueIn(RecordNumbers &record, const std::optional<ScaledColumn> &column);

/// In the order of NonGravitational::names.
std::vector<std::optional<std::size_t>> findForceColumns(const TableHeader &header,
                                                         const TextInput &input);

/// What a row is about, and on which axes. Each is empty if the row does not say.
struct Origin {
    QString center;
    std::optional<bool> isEcliptic;
};

/// The columns center and frame, and Sorcha's FORMAT, which implies both.
class OriginColumns {
public:
    explicit OriginColumns(const TableHeader &header);

    /// Returns the problem, or empty text.
    QString read(const RecordNumbers &record, bool isCartesian, Origin &origin) const;

private:
    std::optional<std::size_t> m_center;
    std::optional<std::size_t> m_frame;
    std::optional<std::size_t> m_format;
};

} // namespace tellurion
