#pragma once

#include "core/terrain/figure.h"

#include <memory>
#include <optional>

#include <proj.h>

namespace tellurion {

struct ProjDeleter {
    void operator()(PJ *object) const { proj_destroy(object); }
};
using ProjObject = std::unique_ptr<PJ, ProjDeleter>;

/// One thread at a time may use a context and its objects, which must not outlive it.
class ProjContext {
public:
    /// Throws Error if PROJ's database is missing.
    ProjContext();
    ProjContext(const ProjContext &) = delete;
    ProjContext &operator=(const ProjContext &) = delete;
    ~ProjContext() { proj_context_destroy(m_context); }
    operator PJ_CONTEXT *() const { return m_context; } // NOLINT(google-explicit-constructor)

private:
    PJ_CONTEXT *m_context = proj_context_create();
};

QString wktOf(PJ_CONTEXT *context, const PJ *crs);
/// From PROJ's database. Null if it has none of that name.
ProjObject findByName(PJ_CONTEXT *context, const QString &name, PJ_TYPE type);
/// The names of vertical datums: that of a vertical CRS, and that of a CRS's ellipsoid.
QString datumNameOf(PJ_CONTEXT *context, const PJ *vertical);
QString ellipsoidNameOf(PJ_CONTEXT *context, const PJ *crs);

/// A CRS as PROJ holds it, for this folder.
struct ProjCrs {
    struct Axis {
        QString name;
        QString direction;
        double siPerUnit = 1;
        QString unit;
    };

    ProjCrs(PJ_CONTEXT *context, const QString &text);

    Axis axisOf(const PJ *crs, int index) const;

    PJ_CONTEXT *context;
    ProjObject horizontal; ///< with any datum shift of its own; null if the text is no CRS
    ProjObject bare;       ///< without it
    ProjObject vertical;
    QString verticalDatum;
    std::optional<Figure> figure;
    bool isAngular = false;
    double degreesPerUnit = 1; ///< 1 unless it is angular
    bool isNorthFirst = false;
};

} // namespace tellurion
