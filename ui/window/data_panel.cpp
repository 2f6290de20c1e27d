#include "ui/window/data_panel.h"

#include "core/settings/color_map.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plot.h"
#include "ui/window/documents.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QTreeView>
#include <QUrlQuery>

#include <numeric>

namespace tellurion {
namespace {

PlotData plotOfGlimpse(const Glimpse &glimpse, const TreeNode &node,
                       const std::optional<FileTree::Layout> &layout)
{
    PlotData plot{.xLabel = layout ? layout->names[layout->map.column] : "Index",
                  .yLabel = {},
                  .emptyText = "No numbers to show."};
    if (!layout) {
        plot.series = {{node.path.section('/', -1), {}}};
        for (int i = 0; i < glimpse.columns; ++i)
            plot.series[0].points.append(
                {double(i) * double(glimpse.columnStride), glimpse.values[i]});
        return plot;
    }
    const auto extreme = [&](double (*pick)(double, double)) {
        return std::reduce(glimpse.values.begin(), glimpse.values.end(), double(NAN), pick);
    };
    const double low = extreme(std::fmin);
    const double high = extreme(std::fmax);
    const ColorMap colors = ColorMap::named("viridis");
    plot.backdrop = QImage(glimpse.columns, glimpse.rows, QImage::Format_ARGB32);
    for (int i = 0; i < std::ssize(glimpse.values); ++i) {
        const glm::vec3 color = colors.at((glimpse.values[i] - low) / (high - low));
        plot.backdrop.setPixelColor(
            i % glimpse.columns, glimpse.rows - 1 - i / glimpse.columns,
            QColor::fromRgbF(color.r, color.g, color.b, float(!std::isnan(glimpse.values[i]))));
    }
    plot.yLabel =
        std::isnan(low) ? "All missing" : QString("As stored: %1 to %2").arg(low).arg(high);
    plot.range =
        QRectF(0, 0, double(node.shape[layout->map.column]), double(node.shape[layout->map.row]));
    return plot;
}

} // namespace

DataPanel::DataPanel(Workspace &workspace, Documents &documents)
    : m_workspace(workspace), m_documents(documents), m_model(new TreeModel(this)),
      m_query(named(new QLineEdit, "dataSearch", "Search the file")),
      m_view(named(new QTreeView, "dataTree", "Groups and datasets")),
      m_facts(named(new QPlainTextEdit, "dataFacts", "Type and attributes")),
      m_slices(new QFormLayout), m_plot(new Plot), m_buttons(new QWidget)
{
    m_query->setPlaceholderText("Search paths and attributes");
    m_view->setModel(m_model);
    m_view->setUniformRowHeights(true);
    m_view->setHeaderHidden(true);
    m_view->setIndentation(12);
    m_view->setTextElideMode(Qt::ElideLeft);
    m_view->header()->setStretchLastSection(false);
    m_view->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_view->header()->resizeSection(1, fontMetrics().horizontalAdvance("000×000×000"));
    m_facts->setReadOnly(true);
    m_facts->setTabChangesFocus(true);
    m_facts->setPlaceholderText("File > Look inside a file shows one here.");
    m_plot->setObjectName("dataPlot");
    m_buttons->setLayout(createRow({new QLabel("Add as")}, QMargins(), 2));
    for (const QString use : {"terrain", "values", "image", "points"}) {
        QPushButton *button = createButton(use, "add " + use, {}, [=, this] { add(use); });
        button->setAccessibleName("Add as " + use);
        button->setMinimumWidth(fontMetrics().horizontalAdvance(use) + 10);
        button->hide();
        m_buttons->layout()->addWidget(button);
    }
    m_buttons->setEnabled(false);
    setLayout(createColumn({m_query, {m_view, 4}, {m_facts, 1}, {m_plot, 2}, m_slices, m_buttons},
                           QMargins(4, 2, 4, 2)));

    connect(m_query, &QLineEdit::textChanged, this, &DataPanel::search);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &DataPanel::showChosen);
    connect(m_view, &QTreeView::activated, this, [this] { add(usualUse()); });
    m_view->setDragEnabled(true);
    m_model->draggedFile = [this] {
        const FileRequest request = requestFor(usualUse());
        QUrl url = QUrl::fromLocalFile(request.argument);
        QUrlQuery options;
        for (const auto &[option, value] : request.overrides.asKeyValueRange())
            options.addQueryItem(option, value);
        url.setQuery(options);
        return m_uses.isEmpty() ? QUrl() : url;
    };
    connect(&documents, &Documents::lookAsked, this, &DataPanel::lookInside);
}

void DataPanel::lookInside(const QString &path)
{
    m_workspace.compute(
        "Looking inside a file", [=](Task &) { return std::make_shared<const FileTree>(path); },
        [=, this](const std::shared_ptr<const FileTree> &opened) {
            m_tree = opened;
            m_query->clear();
            m_model->setTree(m_tree);
            showChosen();
            parentWidget()->setToolTip("<p>" + path.toHtmlEscaped() + "</p>");
            parentWidget()->show();
            parentWidget()->raise();
        });
}

void DataPanel::search()
{
    constexpr qsizetype mostMatches = 1000;
    const QString words = m_query->text().trimmed();
    if (!m_tree)
        return;
    const auto matches = std::make_shared<QStringList>();
    const auto find = [=, tree = m_tree](Task &task) {
        const auto keep = [&](const TreeNode &node) {
            if (matches->size() < mostMatches
                && (node.path + '\n' + node.attributeLines().join('\n'))
                       .contains(words, Qt::CaseInsensitive))
                *matches << node.path;
        };
        if (!words.isEmpty())
            tree->walk(keep, task);
    };
    m_workspace.run("Searching the file", find, [=, this, tree = m_tree] {
        if (tree == m_tree)
            m_model->setTree(tree, words.isEmpty() ? std::nullopt : std::optional(*matches));
    });
}

void DataPanel::showChosen()
{
    const TreeNode &node = m_chosen = m_model->nodeAt(m_view->currentIndex());
    m_facts->setPlainText(
        (QStringList(QString("%1 %2").arg(node.type.isEmpty() ? QFileInfo(m_tree->path()).fileName()
                                                                    + ':' + node.path
                                                              : node.type,
                                          node.shapeText()))
         + node.attributeLines())
            .join('\n'));
    m_sliders.clear();
    while (m_slices->rowCount() > 0)
        m_slices->removeRow(0);
    m_layout.reset();
    m_uses.clear();
    if (node.kind == "dataset") {
        m_workspace.attempt([&] { m_layout = m_tree->layoutOf(node.path); });
        m_workspace.attempt([&] { m_uses = m_tree->usesOf(node.path); });
    }
    m_buttons->setEnabled(!m_uses.isEmpty());
    for (QPushButton *button : m_buttons->findChildren<QPushButton *>())
        button->setVisible(m_uses.contains(button->text()));
    for (int i = 0; m_layout && i < std::ssize(node.shape); ++i) {
        if (i == m_layout->map.row || i == m_layout->map.column || node.shape[i] == 1)
            continue;
        const QString name = m_layout->names[i];
        QSlider *slider = m_sliders[i] =
            named(new QSlider(Qt::Horizontal), "slice " + name, "Index along " + name);
        QLabel *label = createLabel(name + " = 0");
        slider->setRange(0, int(std::min<std::uint64_t>(node.shape[i] - 1, INT_MAX)));
        connect(slider, &QSlider::valueChanged, this, [=, this](int index) {
            label->setText(QString("%1 = %2").arg(name, QString::number(index)));
            drawGlimpse();
        });
        m_slices->addRow(label, slider);
    }
    drawGlimpse();
}

void DataPanel::drawGlimpse()
{
    Extent start(m_chosen.shape.size());
    for (const auto &[dimension, slider] : m_sliders)
        start[dimension] = slider->value();
    const auto draw = [=, tree = m_tree, node = m_chosen, layout = m_layout](Task &task) {
        return node.kind == "dataset"
                   ? plotOfGlimpse(tree->glimpse(node.path, start, task), node, layout)
                   : PlotData();
    };
    m_workspace.compute("Reading a slice", draw, std::bind_front(&Plot::setData, m_plot));
}

QString DataPanel::usualUse() const
{
    return m_uses.value(0) == "terrain" && m_documents.hasOwnTerrain() ? "values" : m_uses.value(0);
}

void DataPanel::add(const QString &use)
{
    if (!m_uses.isEmpty())
        m_documents.open({requestFor(use)});
}

FileRequest DataPanel::requestFor(const QString &use) const
{
    FileRequest request{m_tree->path() + ':' + m_chosen.path, {{"as", use}}};
    QStringList slices;
    for (const auto &[dimension, slider] : m_sliders) {
        if (dimension != m_layout->time)
            slices << QString("%1=%2").arg(dimension).arg(slider->value());
    }
    if (!slices.isEmpty() && (use == "terrain" || use == "values"))
        request.overrides["slice"] = slices.join(',');
    return request;
}

} // namespace tellurion
