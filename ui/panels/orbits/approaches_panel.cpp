#include "core/base/atomic_file.h"
#include "operations/propagate.h"
#include "ui/panels/orbits/approach_table.h"
#include "ui/panels/orbits/flyby.h"
#include "ui/panels/orbits/following.h"
#include "ui/panels/panel.h"
#include "ui/widgets/saving.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

namespace tellurion {
namespace {

QDoubleSpinBox *createAmountBox(const char *name, double least, double most, int decimals,
                                double value, const QString &unit)
{
    auto *box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setDecimals(decimals);
    box->setRange(least, most);
    box->setValue(value);
    box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    box->setSuffix(unit);
    return box;
}

/// Finds the close approaches to a planet, and goes to the one that is clicked.
class ApproachesPanel : public FollowingPanel {
public:
    explicit ApproachesPanel(Workspace &workspace);

private:
    QLayout *createQuestion();
    void showState() override;
    void showAnswer();
    void find();
    void goTo(int row, double secondsBefore)
    {
        goToFlyby(workspace(), m_table->system(), m_table->approaches()[row], secondsBefore);
    }

    QComboBox *m_planet = new QComboBox;
    QDoubleSpinBox *m_within =
        createAmountBox("approachWithin", withinAuRange.first, withinAuRange.second, 4,
                        ApproachQuestion().withinAu, " au");
    QDoubleSpinBox *m_years = createAmountBox("approachYears", -1000, 1000, 1, 10, " years");
    QComboBox *m_start = new QComboBox;
    QPushButton *m_find = new QPushButton("Find");
    QPushButton *m_windBack = new QPushButton("Wind back");
    QPushButton *m_save = new QPushButton("Save…");
    QLabel *m_summary = new QLabel;
    QTableView *m_view = new QTableView;
    ApproachTable *m_table = new ApproachTable(this);
    std::weak_ptr<const SolarSystem> m_listed; ///< whose planets m_planet holds
    std::shared_ptr<const void> m_answer;      ///< that the table holds
};

ApproachesPanel::ApproachesPanel(Workspace &workspace) : FollowingPanel(workspace)
{
    m_view->setObjectName("approachTable");
    m_view->setModel(m_table);
    styleAsList(*m_view);
    m_view->setSortingEnabled(true);
    m_view->sortByColumn(ApproachTable::DistanceKm, Qt::AscendingOrder);
    m_view->horizontalHeader()->setSectionResizeMode(ApproachTable::Name, QHeaderView::Stretch);
    offerSaving(m_view, "approaches.csv");

    auto *layout = new QVBoxLayout(this);
    layout->addLayout(createQuestion());
    layout->addWidget(m_view, 1);

    const auto goToRow = [this](const QModelIndex &index) { goTo(index.row(), 0); };
    connect(m_view, &QTableView::clicked, this, goToRow);
    connect(m_view, &QTableView::activated, this, goToRow);
    connect(m_windBack, &QPushButton::clicked, this,
            [this] { goTo(m_view->currentIndex().row(), leadInSeconds); });
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &ApproachesPanel::refresh);
    connect(m_table, &ApproachTable::modelReset, m_windBack,
            [this] { m_windBack->setEnabled(false); });
    connect(m_find, &QPushButton::clicked, this, &ApproachesPanel::find);
    connect(m_save, &QPushButton::clicked, this, [this] {
        const QByteArray csv = {};
        askAndSave(this, "Save the approaches", "approaches.csv", "CSV (*.csv)",
                   [&](const QString &path) { writeFile(path, csv); });
    });
}

QLayout *ApproachesPanel::createQuestion()
{
    m_planet->setObjectName("approachPlanet");
    m_planet->setMinimumContentsLength(7);
    m_planet->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_within->setToolTip("The greatest distance, centre to centre");
    m_years->setToolTip("A negative span looks back");
    m_start->setObjectName("approachStart");
    m_start->addItems({"from today", "from the clock"});
    m_start->setToolTip("A file opens with the clock at its own epoch, which may be years ago");
    m_find->setObjectName("findApproaches");
    m_windBack->setObjectName("windBack");
    m_windBack->setToolTip(
        "Go to just before the chosen approach, to play it or to export a film of it");
    m_save->setObjectName("saveApproaches");
    m_summary->setObjectName("approachSummary");
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto *row = new QHBoxLayout;
    for (QWidget *widget :
         std::initializer_list<QWidget *>{new QLabel("To"), m_planet, new QLabel("within"),
                                          m_within, new QLabel("for"), m_years, m_start, m_find})
        row->addWidget(widget);
    row->addWidget(m_summary, 1);
    row->addWidget(m_windBack);
    row->addWidget(m_save);
    return row;
}

void ApproachesPanel::showState()
{
    const Snapshot *shown = snapshot();
    const auto system = shown ? shown->simulation().system() : nullptr;
    m_find->setEnabled(shown && shown->small());
    showAnswer();
    m_windBack->setEnabled(m_view->currentIndex().isValid());
    m_save->setEnabled(!m_table->approaches().empty());
    if (!system || system == m_listed.lock())
        return;

    m_listed = system;
    const QString chosen = m_planet->currentText();
    m_planet->clear();
    for (std::size_t body = 0; body < system->massive().size(); ++body)
        m_planet->addItem(system->nameOf(BodyIndex::ofMassive(body)));
    m_planet->setCurrentIndex(static_cast<int>(system->ephemeris().earth().value_or(0)));
    const auto &asked = workspace().scene().measurements.approaches;
    m_planet->setCurrentText(asked ? asked->with : chosen);
    if (asked)
        m_within->setValue(asked->withinAu);
}

void ApproachesPanel::find()
{
    refresh();
    if (!m_find->isEnabled())
        return;
    const auto system = m_listed.lock();
    const Ephemeris &ephemeris = system->ephemeris();
    const Time today = *Time::parse(QDateTime::currentDateTimeUtc().toString(Qt::ISODate));
    const Time now = m_start->currentIndex() == 0 ? today : workspace().scene().clock.now;
    const Time end = std::clamp(now.plusDays(m_years->value() * Time::daysPerYear),
                                ephemeris.earliest(), ephemeris.latest());
    workspace().edit([&](Scene &scene) {
        scene.measurements.approaches = {std::min(now, end), std::max(now, end),
                                         m_planet->currentText(), m_within->value()};
    });
}

void ApproachesPanel::showAnswer()
{
    const auto &answer = workspace().models().approaches.answer();
    const auto &[system, integration, asked] = answer->question;
    if (!system || !answer->result) {
        m_summary->setText(system                ? answer->failure
                           : m_find->isEnabled() ? ""
                                                 : "Open a file of small bodies");
    } else {
        m_summary->setText(
            QString("%1 from %2 to %3")
                .arg(answer->result->empty() ? "None" : QString::number(answer->result->size()),
                     asked.from.toUtcText().section('T', 0, 0),
                     asked.to.toUtcText().section('T', 0, 0)));
    }
    if (std::exchange(m_answer, answer) == answer)
        return;
    m_table->reset(system, answer->result.value_or(std::vector<Approach>()));
    const QHeaderView *header = m_view->horizontalHeader();
    m_table->sort(header->sortIndicatorSection(), header->sortIndicatorOrder());
}

} // namespace

Panel approachesPanel()
{
    return {"approaches",
            "Approaches",
            Qt::BottomDockWidgetArea,
            30,
            [](Workspace &workspace) -> QWidget * { return new ApproachesPanel(workspace); },
            [](const Scene &scene) {
                return scene.hasContent(OrbitView) || !scene.hasContent(TerrainView);
            }};
}

} // namespace tellurion
