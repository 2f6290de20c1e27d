#pragma once

#include "core/base/latest.h"
#include "core/drapes/ground_labels.h"
#include "core/drapes/raster_drape.h"
#include "core/scene/scene.h"

namespace tellurion {

/// One thing that lies on one terrain: a layer, the drape, or lines that need no file. Jobs find
/// its place and its labels.
class DrapeSource {
public:
    /// What to lay, known by `identity` and `name` alone.
    struct Subject {
        std::shared_ptr<const void> identity;
        QString name;
        std::function<Data(Task &)> read;

        bool operator==(const Subject &other) const
        {
            return identity == other.identity && name == other.name;
        }
    };
    struct Look {
        Settings layer;
        Rgb color = {};
        double texelsPerPoint = 1;

        bool operator==(const Look &) const = default;
    };

    DrapeSource(const GridDescription &grid, const Wake &wake);

    /// `step` replaces the subject's data, for one with a time axis. With `waits`, nothing is left
    /// to come. Warnings go to `task`.
    void update(const Subject &subject, const std::shared_ptr<const Values> &step, const Look &look,
                const std::shared_ptr<const Terrain> &terrain, bool waits, Task &task);
    bool isBusy() const { return m_projected.isBusy() || m_labels.isBusy(); }

    /// Null until it is laid, and if that fails.
    const std::shared_ptr<const Drape> &drape() const { return m_drape; }
    const std::shared_ptr<const Drape> &eraser() const { return m_eraser; }
    const QString &failure() const { return m_projected.answer()->failure; }
    const QString &labelFailure() const { return m_labels.answer()->failure; }
    bool isVectors() const { return m_drape && m_shown->result->vectors; }
    /// Whether next to none of the terrain shows through.
    bool isOpaque() const { return m_isOpaque; }

    struct Labels {
        std::vector<GroundLabel> list;
        std::optional<Silhouette> hills;
    };
    /// Null if there are none.
    const Labels *labels() const;

private:
    struct Projected {
        Data data;
        std::optional<ProjectedRaster> raster = {};
        std::shared_ptr<const ProjectedVectors> vectors = {};
    };
    struct LabelQuestion {
        std::shared_ptr<const Latest<Subject, Projected>::Answer> projected;
        std::shared_ptr<const Terrain> terrain;
        std::optional<QString> field; ///< empty for the points' names

        bool operator==(const LabelQuestion &) const = default;
    };

    static Labels findLabels(const LabelQuestion &question, Task &task);
    void makeDrape(const Georeference &place);

    Latest<Subject, Projected> m_projected;
    Latest<LabelQuestion, Labels> m_labels;
    /// What m_drape is made of.
    std::shared_ptr<const Latest<Subject, Projected>::Answer> m_shown;
    std::shared_ptr<const Values> m_step;
    Look m_look;
    std::shared_ptr<const Drape> m_drape;
    std::shared_ptr<const Drape> m_eraser;
    bool m_isOpaque = false;
};

} // namespace tellurion
