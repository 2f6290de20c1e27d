#include "operations/outline_table.h"

#include <map>

namespace tellurion {

std::shared_ptr<const Vectors> withFigures(const Vectors &outlines, const Table &table)
{
    std::map<std::size_t, std::size_t> rows;
    for (std::size_t row = 0; row < table.rowCount(); ++row)
        rows[std::size_t(table["feature"].cells[row]) - 1] = row;
    Vectors joined = outlines;
    joined.attributes = {};
    std::vector<const Column *> added;
    for (const Column &column : table.columns) {
        if (column.type > Column::Type::Whole || column.name == "feature"
            || column.name.startsWith("bin_"))
            continue;
        added.push_back(&column);
        for (QString &field : joined.fields)
            field += field.compare(column.name, Qt::CaseInsensitive) == 0 ? "_original" : "";
        joined.fields << column.name;
    }
    for (std::size_t feature = 0; feature < outlines.featureCount; ++feature) {
        for (qsizetype field = 0; field < outlines.fields.size(); ++field)
            joined.attributes.push_back(outlines.attribute(feature, field).toStdString());
        for (const Column *column : added)
            joined.attributes.push_back(rows.contains(feature) ? column->text(rows[feature])
                                                               : std::string());
    }
    return std::make_shared<const Vectors>(std::move(joined));
}

} // namespace tellurion
