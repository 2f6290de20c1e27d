#pragma once

#include "core/orbits/body_status.h"
#include "core/orbits/state.h"
#include "core/orbits/time.h"

#include <QStringList>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace tellurion {

/// A motion as files of bodies and sessions hold it. Its kind says what the rest means.
struct StoredMotion {
    QString text;
    std::vector<double> numbers;
};

/// The motion of a small body whose state is given, not integrated: by a table, a file or a theory.
/// Immutable, so safe from any thread.
class Motion {
public:
    struct Sample {
        State state;    ///< finite, even where the status says that the body is lost
        QString center; ///< one of centers()
        BodyStatus status = BodyStatus::Ok;
    };

    virtual ~Motion() = default;

    /// Beyond these dates the body is integrated from the nearer end. Empty if it never is.
    virtual std::optional<TimeSpan> span() const = 0;
    /// The massive bodies that its states are about, as findCenter takes them.
    virtual QStringList centers() const = 0;
    /// At a date that it covers.
    virtual Sample at(Time time) const = 0;
    /// For a warning, where the status is not ok: "between A and B". It may be empty.
    virtual QString troubleAt(Time) const { return {}; }

    virtual std::string_view kind() const = 0;
    virtual StoredMotion stored() const = 0;

    /// Whether the span holds `time`, give or take the millisecond that rounding may cost a date.
    bool covers(Time time) const;
};

/// The inverse of Motion::stored. Throws Error for an unknown kind, or for what is damaged.
std::shared_ptr<const Motion> restoredMotion(std::string_view kind, const StoredMotion &stored);

} // namespace tellurion
