#include "core/settings/color_map.h"
#include "ui/panels/orbits/following.h"
#include "ui/panels/panel.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plot.h"
#include "ui/workspace/workspace.h"

#include <QComboBox>
#include <QScopeGuard>

namespace tellurion {
namespace {

struct DensityRegion {
    const char *title;
    DensityRange range;
};

constexpr std::array<DensityRegion, 5> densityRegions{{{"Main belt", {1.7F, 3.6F, 0.45F, 36}},
                                                       {"Out to Jupiter", {0.5F, 5.7F, 1, 48}},
                                                       {"Near the Earth", {0.5F, 2.5F, 1, 48}},
                                                       {"Beyond Neptune", {28, 60, 0.6F, 48}},
                                                       {"Oort cloud", {0, 100000, 1, 180}}}};

/// By the square root of the count, so that a gap shows beside a family.
QImage densityImage(const std::vector<std::uint32_t> &counts, bool isDark)
{
    static const ColorMap map = ColorMap::named("lipari");
    const double most = std::max(*std::max_element(counts.begin(), counts.end()), 2U);
    QImage image(DensityColumns, DensityRows, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (int row = 0; row < DensityRows; ++row) {
        for (int column = 0; column < DensityColumns; ++column) {
            const std::uint32_t count = counts[row * DensityColumns + column];
            if (count == 0)
                continue;
            const double level = std::lerp(0.18, 1.0, std::sqrt(count / most));
            image.setPixelColor(column, DensityRows - 1 - row,
                                colorOf(map.at(isDark ? level : 1 - level)));
        }
    }
    return image;
}

/// Where the small bodies that the view shows lie in a, e and i.
class DensityPanel : public FollowingPanel {
public:
    explicit DensityPanel(Workspace &workspace);

private:
    /// What the plots were made from.
    struct Source {
        const Simulation *simulation;
        Time time;
        BodyStyle style;
        int region;
        bool isDark;

        bool operator==(const Source &) const = default;
    };

    void showState() override;

    QComboBox *m_region =
        named(new QComboBox, {}, "Range of semi-major axes", "The range of semi-major axes");
    Plot *m_eccentricities = named(new Plot, "eccentricityDensity", {});
    Plot *m_inclinations = named(new Plot, "inclinationDensity", {});
    std::optional<Source> m_source;
};

DensityPanel::DensityPanel(Workspace &workspace) : FollowingPanel(workspace)
{
    for (const DensityRegion &region : densityRegions)
        m_region->addItem(region.title);
    connect(m_region, &QComboBox::currentIndexChanged, this, &DensityPanel::refresh);

    setLayout(createRow({m_region, {m_eccentricities, 1}, {m_inclinations, 1}}));
    layout()->setAlignment(m_region, Qt::AlignTop);
}

void DensityPanel::showState()
{
    const Snapshot *shown = snapshot();
    const Source source{shown ? &shown->simulation() : nullptr, shown ? shown->time() : Time(),
                        bodyStyle(), m_region->currentIndex(),
                        palette().base().color().lightnessF() < 0.5F};
    if (m_source == source)
        return;
    // Until the count has ended well, the plots show nothing rather than another date.
    m_source.reset();
    const auto clear = qScopeGuard([this] {
        if (!m_source) {
            m_eccentricities->setData({});
            m_inclinations->setData({});
        }
    });

    const DensityRange &range = densityRegions[source.region].range;
    const std::optional<OrbitDensity> density =
        shown && shown->small() ? std::optional(shown->density(source.style, range)) : std::nullopt;
    const auto fill = [&](Plot *plot, BodyQuantity quantity, float high,
                          std::vector<std::uint32_t> OrbitDensity::*counts) {
        PlotData data{quantityTitles()[QuantitySemiMajorAxis], quantityTitles()[quantity]};
        data.emptyText = "No small bodies are shown";
        if (density) {
            data.range = QRectF(range.lowAu, 0, range.highAu - range.lowAu, high);
            data.backdrop = densityImage((*density).*counts, source.isDark);
        }
        plot->setData(std::move(data));
    };
    fill(m_eccentricities, QuantityEccentricity, range.highEccentricity,
         &OrbitDensity::byEccentricity);
    fill(m_inclinations, QuantityInclination, range.highInclination, &OrbitDensity::byInclination);
    m_source = source;
}

} // namespace

Panel densityPanel()
{
    return {"density", "Orbit density", Qt::BottomDockWidgetArea, 40, createPanel<DensityPanel>};
}

} // namespace tellurion
