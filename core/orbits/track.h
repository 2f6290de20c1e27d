#pragma once

#include "core/orbits/motion.h"
#include "core/orbits/track_piece.h"

namespace tellurion {

/// A body's path, as a table or a file gives it.
class Track : public Motion {
public:
    static constexpr std::string_view kindName = "track";

    /// The first piece is the body's own, as is any other with its target. The rest are those of
    /// centres that are not massive bodies. Where a target's pieces overlap, the later one counts.
    /// Throws Error if a piece has a problem, or if centres lead round in a circle.
    explicit Track(std::vector<TrackPiece> pieces);
    static std::shared_ptr<const Track> restored(const StoredMotion &stored);

    /// The dates of the body's rows, ascending. Polynomials have none.
    std::vector<Time> rowDates() const;

    std::optional<TimeSpan> span() const override { return m_span; }
    QStringList centers() const override { return m_centers; }
    /// A gap of under a second is bridged. In any other the state is that at its nearer side.
    Sample at(Time time) const override;
    QString troubleAt(Time time) const override;
    std::string_view kind() const override { return kindName; }
    StoredMotion stored() const override;

private:
    /// The one of `target` that holds `time`, or else the nearest.
    const TrackPiece &pieceAt(const QString &target, Time time) const;
    TimeSpan gapAround(const QString &target, Time time) const;

    std::vector<TrackPiece> m_pieces;
    TimeSpan m_span;
    QStringList m_centers;
};

} // namespace tellurion
