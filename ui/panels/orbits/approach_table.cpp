#include "ui/panels/orbits/approach_table.h"

#include "core/orbits/constants.h"

namespace tellurion {

void ApproachTable::reset(std::shared_ptr<const SolarSystem> system,
                          std::vector<Approach> approaches)
{
    beginResetModel();
    m_system = std::move(system);
    m_approaches = std::move(approaches);
    endResetModel();
}

int ApproachTable::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_approaches.size());
}

double ApproachTable::numberOf(const Approach &approach, int column) const
{
    switch (column) {
    case Date:
        return approach.time.days();
    case DistanceKm:
        return approach.distanceAu * kilometresPerAu;
    case DistanceAu:
        return approach.distanceAu;
    case Speed:
        return approach.speedAuPerDay * kilometresPerAu / Time::secondsPerDay;
    default:
        const float magnitude = m_system->body(approach.body).absoluteMagnitude;
        return std::isnan(magnitude) ? HUGE_VAL : magnitude;
    }
}

QString ApproachTable::textOf(const Approach &approach, int column) const
{
    constexpr std::array<int, ColumnCount> decimals{0, 0, 0, 6, 2, 1};
    if (column == Name)
        return m_system->nameOf(approach.body) + (approach.isImpact ? " (impact)" : "");
    if (column == Date)
        return approach.time.toUtcText().replace('T', ' ').remove('Z');
    const double number = numberOf(approach, column);
    return std::isfinite(number) ? QString::number(number, 'f', decimals[column]) : QString();
}

QVariant ApproachTable::data(const QModelIndex &index, int role) const
{
    if (role == Qt::TextAlignmentRole && index.column() > Date)
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    if (role == Qt::DisplayRole)
        return textOf(m_approaches[index.row()], index.column());
    return {};
}

QVariant ApproachTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    constexpr std::array<const char *, ColumnCount> titles{
        "Body", "Date (UTC)", "Distance (km)", "Distance (au)", "Speed (km/s)", "H (mag)"};
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return titles[section];
    return {};
}

void ApproachTable::sort(int column, Qt::SortOrder order)
{
    const auto isBefore = [&](const Approach &a, const Approach &b) {
        if (column != Name)
            return numberOf(a, column) < numberOf(b, column);
        return m_system->nameOf(a.body).compare(m_system->nameOf(b.body), Qt::CaseInsensitive) < 0;
    };
    beginResetModel();
    std::stable_sort(m_approaches.begin(), m_approaches.end(),
                     [&](const Approach &a, const Approach &b) {
                         return order == Qt::AscendingOrder ? isBefore(a, b) : isBefore(b, a);
                     });
    endResetModel();
}

} // namespace tellurion
