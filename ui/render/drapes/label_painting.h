#pragma once

#include "core/base/latest.h"
#include "core/drapes/ground_labels.h"
#include "ui/render/frame.h"

namespace tellurion {

class Overlay;

/// Where an eye looks on a terrain, and the sides in metres of a cell there, for spacing marks.
/// Near a pole the cell counts as wider than it is.
std::pair<GridPoint, glm::dvec2> cellLookedAt(const PlacedTerrain &placed, const Eye &eye);

/// Whether the curve of its body, or `hills` if given, hide a place. Both ends are in the terrain's
/// frame.
bool isOutOfSight(const PlacedTerrain &placed, const Silhouette *hills, const glm::dvec3 &place,
                  const glm::dvec3 &eye);

/// Gives the overlay those labels that are in the picture, and not behind `hills`, if given.
void offerLabels(Overlay &overlay, const Frame &frame, const PlacedTerrain &placed,
                 std::span<const GroundLabel> labels, const Silhouette *hills);

/// The heights along the stronger contours of a map.
class ContourLabels {
public:
    explicit ContourLabels(Wake wake);

    /// Returns whether a job is still finding them.
    bool follow(const Frame &frame);
    void offer(Overlay &overlay, const Frame &frame) const;

private:
    struct Question {
        std::shared_ptr<const Terrain> terrain;
        double intervalMetres = 0;
        int spacing = 0;
        glm::ivec4 window{0}; ///< its corner and size, in squares of that spacing

        bool operator==(const Question &) const = default;
    };

    static Question questionOf(const Frame &frame);

    Latest<Question, std::vector<GroundLabel>> m_labels;
};

} // namespace tellurion
