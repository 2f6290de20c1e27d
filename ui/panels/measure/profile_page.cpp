#include "core/base/atomic_file.h"
#include "core/terrain/terrain.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"
#include "ui/panels/measure/profile_plots.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

#include <cmath>

namespace tellurion {
namespace {

QString profileSummary(const std::vector<ProfileSample> &samples)
{
    double lowest = NAN;
    double highest = NAN;
    for (const ProfileSample &sample : samples) {
        lowest = std::fmin(lowest, sample.heightMetres.value_or(NAN));
        highest = std::fmax(highest, sample.heightMetres.value_or(NAN));
    }
    const QString length = lengthText(samples.back().distanceMetres);
    return std::isnan(lowest) ? length + " long, over missing data."
                              : QString("%1 long. Heights from %2 to %3.")
                                    .arg(length, lengthText(lowest), lengthText(highest));
}

class ProfilePage : public MeasurePage {
public:
    explicit ProfilePage(Workspace &workspace) : MeasurePage(workspace)
    {
        auto *draw = new GroundTool(workspace, "Draw line", GroundTool::Shape::Pair,
                                    [](Measurements &measurements, MapPoint from, MapPoint to) {
                                        measurements.profile = {from, to};
                                    });
        draw->setObjectName("profileDraw");
        draw->setToolTip("Drag from A to B on the terrain, or click each.");
        m_along->setObjectName("profileAlong");
        m_along->setToolTip(
            "Follow the first line of a layer, opened or drawn in the Layers dock.");
        connect(m_along, &QComboBox::activated, this, &ProfilePage::followLayer);
        status()->setObjectName("profileStatus");
        addRow({draw, m_clear});
        column()->addWidget(m_along);
        column()->addWidget(status());
        column()->addWidget(m_export);
        column()->addStretch();
        connect(m_clear, &QPushButton::clicked, this,
                [this] { edit([](Measurements &measurements) { measurements.profile.reset(); }); });
        connect(m_export, &QPushButton::clicked, this, &ProfilePage::exportProfile);
    }

private:
    void refresh() override
    {
        const Models::MarksAnswer &answer = *models().marks.answer();
        const bool hasProfile = answer.result && !answer.result->profile.empty();
        listVectors(m_along, "Along a layer's line…", Vectors::Kind::Line, 0);
        const QString hint = "Press Draw line, then drag across the terrain.";
        status()->setText(hasProfile ? profileSummary(answer.result->profile)
                                     : (answer.failure.isEmpty() ? hint : answer.failure));
        m_clear->setEnabled(measurements().profile.has_value());
        m_export->setEnabled(hasProfile);
    }

    void followLayer(int index)
    {
        editMeasurements(workspace(), [&](Scene &scene) {
            Task unheard; // drawing the layer has given its warnings
            if (const Dataset *layer = scene.dataset(m_along->itemData(index).toInt()))
                scene.measurements.profile =
                    firstLineOf(*layer->as<Vectors>(),
                                measuredDataset(scene)->terrain()->description(), unheard);
        });
    }

    void exportProfile()
    {
        const auto answer = models().marks.answer();
        const GroundMarks marks = answer->result.value_or(GroundMarks());
        save("Export profile", "profile.csv",
             "Heights and values as CSV (*.csv);;Plot as PDF (*.pdf);;Plot as PNG (*.png)",
             [&](const QString &path) {
                 if (path.endsWith(".csv", Qt::CaseInsensitive))
                     writeFile(path, {});
                 else
                     savePlot(profilePlots(answer->question, marks).front(), path);
             });
    }

    QComboBox *m_along = new QComboBox;
    QPushButton *m_clear = createButton("Clear", "profileClear", "Remove the line.");
    QPushButton *m_export = createButton("Export profile…", "profileExport",
                                         "Write the heights as CSV, or the plot as PDF or PNG.");
};

} // namespace

MeasurePage *createProfilePage(Workspace &workspace)
{
    return new ProfilePage(workspace);
}

} // namespace tellurion
