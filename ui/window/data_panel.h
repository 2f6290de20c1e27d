#pragma once

#include "core/io/reading/loaded_file.h"
#include "ui/window/tree_model.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSlider;
class QTreeView;

namespace tellurion {

class Documents;
class Plot;
class Workspace;

/// Looks inside an HDF5 or netCDF file, and adds its datasets to the scene.
class DataPanel : public QWidget {
public:
    DataPanel(Workspace &workspace, Documents &documents);

    /// Shows it, and brings the dock to the front.
    void lookInside(const QString &path);

private:
    void search();
    void showChosen();
    void drawGlimpse();
    QString usualUse() const;
    FileRequest requestFor(const QString &use) const;
    void add(const QString &use);

    Workspace &m_workspace;
    Documents &m_documents;
    std::shared_ptr<const FileTree> m_tree;
    TreeNode m_chosen;
    QStringList m_uses; ///< that it can be added as
    std::optional<FileTree::Layout> m_layout;
    std::map<int, QSlider *> m_sliders; ///< by dimension
    TreeModel *m_model;
    QLineEdit *m_query;
    QTreeView *m_view;
    QPlainTextEdit *m_facts;
    QFormLayout *m_slices;
    Plot *m_plot;
    QWidget *m_buttons;
};

} // namespace tellurion
