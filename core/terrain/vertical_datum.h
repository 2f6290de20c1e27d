#pragma once

#include "core/terrain/grid_mapping.h"

#include <memory>

/// What heights are measured from. A vertical datum goes by the name that PROJ's database has for
/// it, such as "EGM96" or "NAVD88", or is that of an ellipsoid: "WGS 84 ellipsoid".
namespace tellurion {

/// Of a vertical, compound or 3-D CRS, or of a datum's own name. Empty if it names none.
QString verticalDatumIn(const QString &text);

/// A grid's CRS as WKT, with its vertical datum if PROJ knows that.
QString crsWithHeights(const Georeference &place);

/// Whether both state a datum, and not the same.
bool datumsDiffer(const QString &a, const QString &b);

/// What a grid's heights gain on another datum. One thread at a time.
class HeightShift {
public:
    HeightShift(const GridDescription &grid, const QString &datum);
    ~HeightShift();

    /// Whether PROJ has the grids for it.
    bool isKnown() const { return m_isKnown; }
    /// What to say if it has not, with the names of both datums.
    const QString &refusal() const { return m_refusal; }
    /// Throws that as an Error, unless it has.
    void require() const;
    /// NaN where those grids end.
    double metresAt(GridPoint point) const;

private:
    struct Operation;

    GridPlace m_place;
    std::unique_ptr<Operation> m_operation;
    bool m_isKnown = false;
    QString m_refusal;
};

/// The same grid with its heights above another datum. Throws as HeightShift::require does.
std::shared_ptr<GridSource> convertHeights(std::shared_ptr<GridSource> source,
                                           const QString &datum);

} // namespace tellurion
