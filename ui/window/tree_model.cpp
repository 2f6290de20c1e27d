#include "ui/window/tree_model.h"

#include "core/base/error.h"

#include <QMimeData>

namespace tellurion {

void TreeModel::setTree(std::shared_ptr<const FileTree> tree,
                        const std::optional<QStringList> &matches)
{
    beginResetModel();
    m_tree = std::move(tree);
    m_isFlat = matches.has_value();
    m_root = {.path = "/", .isListed = m_isFlat};
    for (const QString &path : matches.value_or(QStringList()))
        m_root.children.push_back({.path = path, .parent = &m_root, .isListed = true});
    endResetModel();
}

TreeModel::Item &TreeModel::itemAt(const QModelIndex &index) const
{
    return index.isValid() ? *static_cast<Item *>(index.internalPointer()) : m_root;
}

const TreeNode &TreeModel::nodeAt(const QModelIndex &index) const
{
    Item &item = itemAt(index);
    try {
        if (!item.node)
            item.node = m_tree->node(item.path);
    } catch (const Error &error) {
        item.node = TreeNode{item.path, "link", {}, error.message()};
    }
    return *item.node;
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, &itemAt(parent).children[row])
                                         : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex &index) const
{
    Item *above = itemAt(index).parent;
    return above && above->parent
               ? createIndex(int(above - above->parent->children.data()), 0, above)
               : QModelIndex();
}

/// A view asks this of every row, so one that has not been shown yet is taken to have some.
bool TreeModel::hasChildren(const QModelIndex &parent) const
{
    const Item &item = itemAt(parent);
    return item.isListed
               ? !item.children.empty()
               : !item.node || item.node->kind == "group" || item.node->type == "compound";
}

int TreeModel::rowCount(const QModelIndex &parent) const
{
    Item &item = itemAt(parent);
    if (m_tree && !std::exchange(item.isListed, true)) {
        try {
            for (const QString &path : m_tree->childrenOf(item.path))
                item.children.push_back({path, &item});
        } catch (const Error &error) {
            item.node = TreeNode{item.path, "link", {}, error.message()};
        }
    }
    return int(item.children.size());
}

Qt::ItemFlags TreeModel::flags(const QModelIndex &index) const
{
    return QAbstractItemModel::flags(index) | Qt::ItemIsDragEnabled;
}

QMimeData *TreeModel::mimeData(const QModelIndexList &) const
{
    const QUrl file = draggedFile();
    if (file.isEmpty())
        return nullptr;
    auto *data = new QMimeData;
    data->setUrls({file});
    return data;
}

QVariant TreeModel::data(const QModelIndex &index, int role) const
{
    if (role == Qt::ToolTipRole)
        return "<p>" + itemAt(index).path.toHtmlEscaped() + "</p>";
    if (role != Qt::DisplayRole)
        return {};
    const TreeNode &node = nodeAt(index);
    return index.column() == 1 ? (node.kind == "link" ? "→" : node.shapeText())
           : m_isFlat          ? node.path
                               : node.path.section('/', -1);
}

} // namespace tellurion
