#pragma once

#include "core/base/latest.h"
#include "core/drapes/ground_labels.h"
#include "core/drapes/raster_drape.h"
#include "core/drapes/vector_drape.h"
#include "core/scene/scene.h"
#include "core/stage/layer_style.h"

namespace tellurion {

/// One thing that lies on one terrain: a layer, or lines that need no file. Jobs find
/// its place and its labels.
class DrapeSource {
public:
    /// What to lay, known by `identity` and `name` alone.
    struct Subject {
        std::shared_ptr<const void> identity;
        QString name;
        std::function<Data(Task &)> read;
        std::shared_ptr<const Vectors> clip = {};

        bool operator==(const Subject &other) const
        {
            return identity == other.identity && name == other.name && clip == other.clip;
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
    const QString &failure() const { return m_projected.answer()->failure; }
    /// Of its labels or its colours.
    QString lookFailure() const { return m_colorFailure + m_labels.answer()->failure; }
    /// Of vectors that are coloured by an attribute.
    const std::optional<ValuesStyle> &featureStyle() const { return m_featureStyle; }
    bool isVectors() const { return m_drape && m_shown->result->vectors; }
    /// How much of the terrain its values or pixels lie on.
    double coveredShare() const { return m_coveredShare; }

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
        std::shared_ptr<const ProjectedVectors> clip = {};
    };
    struct LabelQuestion {
        std::shared_ptr<const Latest<Subject, Projected>::Answer> projected;
        std::shared_ptr<const Terrain> terrain;
        std::optional<QString> field; ///< empty for the points' names

        bool operator==(const LabelQuestion &) const = default;
    };

    static Labels findLabels(const LabelQuestion &question, Task &task);
    void makeDrape(const Georeference &place);
    VectorLook lookOf(const Vectors &vectors);

    Latest<Subject, Projected> m_projected;
    Latest<LabelQuestion, Labels> m_labels;
    /// What m_drape is made of.
    std::shared_ptr<const Latest<Subject, Projected>::Answer> m_shown;
    std::shared_ptr<const Values> m_step;
    Look m_look;
    std::shared_ptr<const Drape> m_drape;
    double m_coveredShare = 0;
    std::optional<ValuesStyle> m_featureStyle;
    QString m_colorFailure;
};

} // namespace tellurion
