#pragma once

#include "operations/parameter.h"
#include "ui/workspace/workspace.h"

#include <QWidget>

class QComboBox;
class QFormLayout;

namespace tellurion {

/// The inputs of a formula: a list for each name, and one more to add another.
class NamedInputs : public QWidget {
public:
    NamedInputs(Workspace &workspace, int recipe, const Parameter &parameter);
    void refresh();

private:
    void choose(qsizetype place, int dataset);

    Workspace &m_workspace;
    int m_id;
    const Parameter &m_parameter;
    QFormLayout *m_rows;
    std::vector<QComboBox *> m_boxes;
};

} // namespace tellurion
