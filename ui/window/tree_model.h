#pragma once

#include "core/io/file_tree.h"

#include <QAbstractItemModel>
#include <QUrl>

#include <functional>

namespace tellurion {

/// A file's groups and datasets. Each is read when a view first asks for it.
class TreeModel : public QAbstractItemModel {
public:
    using QAbstractItemModel::QAbstractItemModel;

    /// With `matches`, a flat list of those paths.
    void setTree(std::shared_ptr<const FileTree> tree,
                 const std::optional<QStringList> &matches = {});
    const TreeNode &nodeAt(const QModelIndex &index) const;

    QModelIndex index(int row, int column, const QModelIndex &parent) const override;
    QModelIndex parent(const QModelIndex &index) const override;
    bool hasChildren(const QModelIndex &parent) const override;
    int rowCount(const QModelIndex &parent) const override;
    int columnCount(const QModelIndex &) const override { return 2; }
    QVariant data(const QModelIndex &index, int role) const override;

    Qt::ItemFlags flags(const QModelIndex &index) const override;
    QMimeData *mimeData(const QModelIndexList &indexes) const override;

    /// What a drag of the current row opens. Empty for nothing.
    std::function<QUrl()> draggedFile;

private:
    struct Item {
        QString path;
        Item *parent = nullptr;
        std::optional<TreeNode> node = {};
        std::vector<Item> children = {};
        bool isListed = false;
    };

    Item &itemAt(const QModelIndex &index) const;

    std::shared_ptr<const FileTree> m_tree;
    mutable Item m_root;
    bool m_isFlat = false;
};

} // namespace tellurion
