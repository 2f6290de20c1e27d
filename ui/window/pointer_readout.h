#pragma once

#include "backends/engines/points/point_cloud.h"
#include "core/base/latest.h"
#include "core/geodata/projected_vectors.h"
#include "ui/workspace/workspace.h"

#include <QLabel>

namespace tellurion {

/// The place under the pointer, and what each visible layer has there. A job reads it, since that
/// may wait for a file.
class PointerReadout : public QLabel {
public:
    explicit PointerReadout(Workspace &workspace);

private:
    struct Reading {
        QString name;
        Data data;
        std::shared_ptr<const Results::Answer> onDevice = {};

        bool operator==(const Reading &) const = default;
    };
    struct Question {
        std::shared_ptr<const Terrain> terrain;
        MapPoint point;
        std::vector<Reading> layers; ///< from the top down
        std::shared_ptr<Device> device;
        std::vector<std::pair<std::shared_ptr<const PointCloud>, PointCamera>> clouds = {};
        glm::ivec2 pixel{0};

        bool operator==(const Question &) const = default;
    };

    void ask();
    QString read(const Question &question);
    QString featureAt(const Question &question, const std::shared_ptr<const Vectors> &vectors);
    void showAnswer();

    Workspace &m_workspace;
    int m_view = 0;
    std::optional<QPointF> m_position; ///< while it is over a view
    std::optional<Pointer::Ground> m_ground;
    /// The job's own: vectors on the terrain that was last asked about.
    std::shared_ptr<const Terrain> m_projectedOn;
    std::map<std::shared_ptr<const Vectors>, ProjectedVectors> m_projected;
    Inbox m_inbox;
    Latest<Question, QString> m_readings;
};

} // namespace tellurion
