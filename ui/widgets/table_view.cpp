#include "ui/widgets/table_view.h"

#include "ui/widgets/controls.h"

#include <QHeaderView>

#include <numeric>

namespace tellurion {
namespace {

void showAsPlainRows(QTableView &table, int padding)
{
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setTabKeyNavigation(false);
    table.setShowGrid(false);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(0);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + padding);
}

} // namespace

QTableWidget *createTable(const QString &objectName, const QString &accessibleName, int padding)
{
    QTableWidget *table = named(new QTableWidget, objectName, accessibleName);
    showAsPlainRows(*table, padding);
    return table;
}

class TableView::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : int(order.size());
    }
    int columnCount(const QModelIndex &) const override { return int(table.columns.size()); }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const Column &column = table.columns[index.column()];
        const std::size_t row = order[index.row()];
        const bool isText = column.type == Column::Type::Text || column.type == Column::Type::Utc;
        if (role == Qt::TextAlignmentRole)
            return ((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
        if (role != Qt::DisplayRole || std::isnan(column.cells[row]))
            return {};
        if (column.type == Column::Type::Utc)
            return Time::fromDays(column.cells[row]).toClockText();
        if (column.type == Column::Type::Flag)
            return column.cells[row] != 0 ? "yes" : "no";
        const bool isUnrounded = column.type == Column::Type::Number && column.decimals < -12;
        return isUnrounded ? QString::number(column.cells[row], 'g', 6)
                           : QString::fromStdString(column.text(row));
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole
                   ? titleOfKey(table.columns[section].name)
                   : QVariant();
    }

    void sort(int index, Qt::SortOrder direction) override
    {
        beginResetModel();
        order.resize(table.rowCount());
        std::iota(order.begin(), order.end(), 0);
        const auto keyOf = [&](std::size_t row) {
            const Column &column = table.columns[index];
            const bool isText = column.type == Column::Type::Text;
            return std::pair(isText ? column.text(row) : std::string(),
                             std::isnan(column.cells[row]) ? HUGE_VAL : column.cells[row]);
        };
        if (index >= 0 && index < std::ssize(table.columns))
            std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
                return direction == Qt::AscendingOrder ? keyOf(a) < keyOf(b) : keyOf(b) < keyOf(a);
            });
        endResetModel();
    }

    Table table;
    std::vector<std::size_t> order;
};

TableView::TableView(const QString &name) : m_model(new Model(this))
{
    setAccessibleName(name);
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setWordWrap(false);
    showAsPlainRows(*this, 4);
    horizontalHeader()->setResizeContentsPrecision(50);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void TableView::setTable(Table table)
{
    m_model->table = std::move(table);
    m_model->sort(horizontalHeader()->sortIndicatorSection(),
                  horizontalHeader()->sortIndicatorOrder());
    for (int i = 0; i < m_model->columnCount({}); ++i)
        setColumnHidden(i, m_model->table.columns[i].name == "jd_tdb");
    resizeColumnsToContents();
}

const Table &TableView::table() const
{
    return m_model->table;
}

std::optional<std::size_t> TableView::chosenRow() const
{
    const QModelIndexList cells = selectionModel()->selectedIndexes();
    return cells.isEmpty() ? std::nullopt : std::optional(m_model->order[cells.front().row()]);
}

void TableView::chooseRow(std::size_t row)
{
    selectRow(int(std::ranges::find(m_model->order, row) - m_model->order.begin()));
}

} // namespace tellurion
