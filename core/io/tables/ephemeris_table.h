#pragma once

#include "core/io/bodies/state_table.h"
#include "core/io/tables/table_file.h"
#include "core/sky/circumstances.h"
#include "core/sky/place_types.h"

#include <functional>

namespace tellurion {

class Task;
class TextInput;

/// By default the whole sky. Its centre is astrometric ICRF.
struct SkyCircle {
    double raDegrees = 0;
    double decDegrees = 0;
    double radiusDegrees = 180;

    bool isValid() const;
};

/// One look at the sky: an exposure of a survey, or a date of an ephemeris.
struct SkyField {
    Time time;
    SkyCircle circle = {};
    /// Fainter bodies are left out.
    double limit = std::numeric_limits<double>::infinity();
    QString name = {};
};

/// What the rows of an ephemeris refer to.
struct EphemerisTable {
    std::vector<SkyField> fields; ///< in the order of the rows
    std::size_t bodyCount = 0;
    /// In UTF-8. Safe from any thread.
    std::function<std::string(std::uint32_t body)> nameOf;
    QString site;
    Share part = {};
    Provenance provenance = {};
    bool hasEllipses = false; ///< some body has a covariance
};

struct EphemerisRow {
    std::uint32_t field = 0;
    std::uint32_t body = 0;
    SkyFigures seen{};
    Circumstances circumstances = {};
};

template<typename Figures>
struct EphemerisColumn {
    const char *name;
    double Figures::*member;
    int decimals;
    Column::Type type = Column::Type::Single;
};

/// These and the next lie between `utc` and `field`.
inline constexpr std::array<EphemerisColumn<SkyFigures>, 11> ephemerisColumns{{
    {"ra_deg", &SkyFigures::raDegrees, 8, Column::Type::Number},
    {"dec_deg", &SkyFigures::decDegrees, 8, Column::Type::Number},
    {"ra_rate_arcsec_h", &SkyFigures::raArcsecPerHour, 4},
    {"dec_rate_arcsec_h", &SkyFigures::decArcsecPerHour, 4},
    {"azimuth_deg", &SkyFigures::azimuthDegrees, 4},
    {"altitude_deg", &SkyFigures::altitudeDegrees, 4},
    {"magnitude", &SkyFigures::magnitude, 3},
    {"distance_au", &SkyFigures::distanceAu, 11, Column::Type::Number},
    {"sun_distance_au", &SkyFigures::sunDistanceAu, 11, Column::Type::Number},
    {"elongation_deg", &SkyFigures::elongationDegrees, 4},
    {"phase_deg", &SkyFigures::phaseDegrees, 4},
}};
inline constexpr std::array<EphemerisColumn<Circumstances>, 5> circumstanceColumns{{
    {"is_sunlit", &Circumstances::isSunlit, 0, Column::Type::Flag},
    {"moon_separation_deg", &Circumstances::moonSeparationDegrees, 4},
    {"sigma_major_arcsec", &Circumstances::sigmaMajorArcsec, -4},
    {"sigma_minor_arcsec", &Circumstances::sigmaMinorArcsec, -4},
    {"sigma_angle_deg", &Circumstances::sigmaAngleDegrees, 2},
}};

/// Takes rows in the order of their fields, and within a field in that of their bodies. Calls come
/// one at a time, but add() comes on another thread. Each may throw Error.
class EphemerisSink {
public:
    virtual ~EphemerisSink() = default;
    /// Once, before any work. The table outlasts the last row.
    virtual void begin(const EphemerisTable &table) = 0;
    virtual void add(std::span<const EphemerisRow> rows) = 0;
};

/// Keeps all rows.
class EphemerisRows : public EphemerisSink {
public:
    void begin(const EphemerisTable &given) override { table = given; }
    void add(std::span<const EphemerisRow> more) override
    {
        rows.insert(rows.end(), more.begin(), more.end());
    }

    EphemerisTable table;
    std::vector<EphemerisRow> rows;
};

/// Gives the rows to a table: body, jd_tdb, utc, the columns above and field.
class EphemerisTabulator : public EphemerisSink {
public:
    explicit EphemerisTabulator(TableSink &sink) : m_sink(sink) {}

    void begin(const EphemerisTable &table) override;
    void add(std::span<const EphemerisRow> rows) override;

private:
    void addSlice(std::span<const EphemerisRow> rows);

    TableSink &m_sink;
    std::shared_ptr<const EphemerisTable> m_table;
};

/// What an HDF5 file needs to be joined with other parts. The table outlasts the file.
TableHeading headingOf(const EphemerisTable &table);

/// Whether a file is an ephemeris in HDF5.
bool isEphemerisFile(const QString &path);
/// Joins such files, in any order, into what one run would have written. Throws Error if a part is
/// missing, repeated or from another run.
void joinEphemerisParts(const QStringList &paths, const QString &outputPath, Task &task);

/// A survey's log: utc or mjd_utc, ra_deg, dec_deg, radius_deg, and perhaps field and limit; or
/// Rubin's pointings. A field without a name has its number, from 1. Throws Error, with the line,
/// for any row that is wrong.
std::vector<SkyField> readFields(const QString &path, Task &task);
std::vector<SkyField> readFields(TextInput &input);

} // namespace tellurion
