#pragma once

#include "core/terrain/figure.h"

#include <memory>
#include <optional>

#include <QMap>

/// Coordinate reference systems and datums, by PROJ with its network off. A CRS is a text: WKT, a
/// code such as EPSG:32610, or a PROJ string. Points have the easting or the longitude first, and
/// angles in degrees, whatever the CRS's own order and unit. All is safe from any thread.
namespace tellurion {

struct CrsFacts {
    /// An equirectangular projection is longitude and latitude at another scale.
    struct Equirectangular {
        QString geographicWkt;
        MapPoint degreesAtZero;
        MapPoint degreesPerUnit;
    };

    QString wkt; ///< of the horizontal part
    std::optional<Figure> figure;
    std::optional<double> degreesPerUnit; ///< if its axes are angles
    double metresPerUnit = 1;
    std::optional<Equirectangular> equirectangular;
    QString verticalDatum; ///< these three are of a compound or 3-D CRS
    QString verticalUnit;
    bool hasDepthAxis = false;
};

/// Empty for a text that PROJ does not take as a CRS.
std::optional<CrsFacts> describeCrs(const QString &text);

/// Whether two texts mean one system, whatever their names and axis orders.
bool isSameCrs(const QString &a, const QString &b);

/// Longitude east and geodetic latitude on a figure: WGS 84 for the Earth.
QString lonLatCrsOn(const Figure &figure);

/// The parameters of a CRS's PROJ string, without their plus signs.
QMap<QString, QString> projParametersOf(const QString &crs);
/// The projected or geographic CRS of this name, as WKT. Empty if PROJ's database has none.
QString crsNamed(const QString &name);
/// A CRS on the datum of another, geographic one.
QString onDatumOf(const QString &crs, const QString &geographic);
/// A geographic CRS with its angles in degrees.
QString inDegrees(const QString &crs);

/// The name in a WKT text, with its authority's code if it has one: "WGS 84 (EPSG:4326)".
QString crsLabel(const QString &wkt);

struct DatumShift {
    QString name;
    /// As its authority states it. Empty if no shift is known, so that none is made.
    std::optional<double> accuracyMetres;

    /// "NAD27 to WGS 84 (6), accurate to 7 m"
    QString text() const;
};

/// Takes points from one CRS to another. On the Earth it uses the one datum shift that is best at a
/// given place, so that a grid has no seam, and another only where that one's grid ends. On other
/// bodies a point keeps its direction from the centre.
class CrsTransform {
public:
    /// `near` is in `from`. Null unless both lie on a body. The last few are kept, since making one
    /// takes tens of milliseconds.
    static std::shared_ptr<const CrsTransform> between(const QString &from, const QString &to,
                                                       MapPoint near);
    virtual ~CrsTransform() = default;

    /// Empty where a projection has no such place. About a microsecond.
    virtual std::optional<MapPoint> forward(MapPoint point) const = 0;
    virtual std::optional<MapPoint> inverse(MapPoint point) const = 0;
    /// Empty if both have one datum.
    virtual std::optional<DatumShift> datumShift() const = 0;
};

} // namespace tellurion
