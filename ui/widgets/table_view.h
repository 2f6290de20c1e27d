#pragma once

#include "core/table/report.h"
#include "core/table/table.h"

#include <QTableWidget>

namespace tellurion {

/// Shows any Table, with one whole row selected at a time. A click on a heading sorts it.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const QString &name);

    void setTable(Table table);
    const Table &table() const;
    /// Of the table, wherever sorting has put it.
    std::optional<std::size_t> chosenRow() const;
    void chooseRow(std::size_t row);

private:
    class Model;
    Model *m_model;
};

/// A table of texts with the same look. Its rows are `padding` points higher than a line.
QTableWidget *createTable(const QString &objectName, const QString &accessibleName, int padding);

} // namespace tellurion
