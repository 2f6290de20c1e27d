#pragma once

#include "core/orbits/approach.h"
#include "core/orbits/solar_system.h"

#include <QAbstractTableModel>

namespace tellurion {

/// Close approaches, a row each, in the order in which they were last sorted.
class ApproachTable : public QAbstractTableModel {
public:
    enum Column { Name, Date, DistanceKm, DistanceAu, Speed, Magnitude, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void reset(std::shared_ptr<const SolarSystem> system, std::vector<Approach> approaches);
    /// That the approaches' indices refer to.
    const std::shared_ptr<const SolarSystem> &system() const { return m_system; }
    const std::vector<Approach> &approaches() const { return m_approaches; }

    int rowCount(const QModelIndex &parent) const override;
    int columnCount(const QModelIndex &) const override { return ColumnCount; }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    double numberOf(const Approach &approach, int column) const;
    QString textOf(const Approach &approach, int column) const;

    std::shared_ptr<const SolarSystem> m_system;
    std::vector<Approach> m_approaches;
};

} // namespace tellurion
