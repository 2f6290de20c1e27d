#pragma once

#include "ui/panels/results/result_page.h"
#include "ui/widgets/table_view.h"

namespace tellurion {

/// Joins a table with a column `feature` to the outlines that it was measured inside. Choosing a
/// row highlights its outline, a click on an outline chooses its row, and a button colours them.
void linkToOutlines(ResultPage &page, TableView &view);

} // namespace tellurion
