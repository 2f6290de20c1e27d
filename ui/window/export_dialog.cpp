#include "ui/window/export_dialog.h"

#include "backends/device_list.h"
#include "core/base/error.h"
#include "core/stage/map_camera.h"
#include "ui/export/exporter.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/workspace/window_words.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QGroupBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>

namespace tellurion {
namespace {

enum Background { AsInView, White, Transparent };

constexpr auto previewLabel = "Drawing the preview";
constexpr QSize previewRoom(560, 420);

QSpinBox *createSpinBox(const QString &name, const QString &label, int minimum, int maximum,
                        int value)
{
    QSpinBox *box = named(new QSpinBox, name, label);
    box->setRange(minimum, maximum);
    box->setValue(value);
    return box;
}

} // namespace

ExportDialog::ExportDialog(Workspace &workspace, QSize viewPixels, bool isFilm, QWidget *parent)
    : QDialog(parent), m_workspace(workspace), m_kind(named(new QComboBox, {}, "Kind")),
      m_path(named(new QLineEdit, "path", "File")),
      m_width(
          createSpinBox("width", "Width in pixels", 16, Film::longestSide, Film().size.width())),
      m_height(
          createSpinBox("height", "Height in pixels", 16, Film::longestSide, Film().size.height())),
      m_isForPaper(new QCheckBox("On paper (mm)")),
      m_paperWidth(createSpinBox("paperWidth", "Width on paper", 10, 2000, 180)),
      m_paperHeight(createSpinBox("paperHeight", "Height on paper", 10, 2000, 120)),
      m_dpi(createSpinBox("dpi", "Dots per inch", 36, 2400, int(Film::usualDpi))),
      m_background(named(new QComboBox, {}, "Background")),
      m_panels(named(new QComboBox, "panels", "Panels")),
      m_frames(createSpinBox("frames", "Frames", 1, 1'000'000, 150)), m_lastDate(new QLineEdit),
      m_turn(new QDoubleSpinBox), m_viewpoints(new QCheckBox("Pass through the saved viewpoints")),
      m_problem(createLabel()), m_viewPixels(viewPixels),
      m_keepsShape(new QCheckBox("The shape of the view")),
      m_preview(named(new QLabel("Drawing…"), "preview", "Preview"))
{
    const View &view = workspace.scene().view(workspace.activeView());
    setWindowTitle(QString("Export the %1 view").arg(view.name));
    m_kind->addItem("Picture (PNG)", ".png");
    m_kind->addItem("Picture (JPEG)", ".jpg");
    m_kind->addItem("Figure with real text (PDF)", ".pdf");
    if (isMap(view))
        m_kind->addItem("Map for a GIS (GeoTIFF)", ".tif");
    m_kind->addItem("Numbered frames (PNG)", "_%04d.png");
    m_kind->addItem("Video (MP4)", ".mp4");
    m_background->addItems({"As in the view", "White", "Transparent"});
    m_problem->setWordWrap(true);
    m_problem->setStyleSheet("color: #e05252");
    QWidget *motion = createMotionGroup();
    QDialogButtonBox *buttons = createDialogButtons(*this, QDialogButtonBox::Cancel);
    QPushButton *start = buttons->addButton("Export", QDialogButtonBox::AcceptRole);

    m_preview->setFixedSize(previewRoom);
    m_preview->setAlignment(Qt::AlignCenter);
    auto *form = new QFormLayout;
    setLayout(createRow({m_preview, form}));
    form->addRow("&Kind", m_kind);
    form->addRow("File", createFileRow());
    form->addRow("Size (pixels)", createSizeRow());
    form->addRow(m_isForPaper, createPaperRow());
    form->addRow("Frame", m_keepsShape);
    form->addRow("Background", m_background);
    form->addRow("Panels", m_panels);
    m_panels->setToolTip("A lettered figure of all views, layers or steps; or type some names or "
                         "dates, with commas between");
    m_panels->setEditable(true);
    m_panels->addItems({"", "views", "layers", "steps"});
    m_panels->lineEdit()->setPlaceholderText("one picture");
    connect(m_panels, &QComboBox::editTextChanged, this, &ExportDialog::followShape);
    form->addRow(motion);
    form->addRow(m_problem);
    form->addRow(buttons);
    start->setDefault(true); // has no effect before the button is in the dialog

    // The file's name decides; the kind is a quick way to change it.
    connect(m_path, &QLineEdit::textChanged, this, [=, this](const QString &path) {
        motion->setEnabled(holdsManyFrames(path));
        if (path.endsWith(".pdf", Qt::CaseInsensitive) || holdsManyFrames(path))
            m_isForPaper->setChecked(!holdsManyFrames(path));
        for (int row = 0; row < m_kind->count(); ++row) {
            if (path.endsWith(m_kind->itemData(row).toString(), Qt::CaseInsensitive))
                m_kind->setCurrentIndex(row);
        }
    });
    connect(m_kind, &QComboBox::activated, this, [this] {
        static const QRegularExpression ending(R"((_%04d)?\.\w+$)");
        m_path->setText(m_path->text().remove(ending) + m_kind->currentData().toString());
        if (m_kind->currentData() == ".pdf" && m_background->currentIndex() == AsInView)
            m_background->setCurrentIndex(White);
    });
    m_path->setText(QDir(lastFolder()).filePath(view.name + (isFilm ? ".mp4" : ".png")));
    if (isFilm)
        m_viewpoints->click();

    m_keepsShape->setToolTip("The height follows the width, so that nothing of the view is cut");
    m_keepsShape->setChecked(true);
    for (QSpinBox *width : {m_width, m_paperWidth})
        connect(width, &QSpinBox::valueChanged, this, &ExportDialog::followShape);
    for (QSpinBox *height : {m_height, m_paperHeight})
        connect(height, &QSpinBox::valueChanged, this, [this] {
            m_keepsShape->setChecked(false);
            m_previewSoon.start();
        });
    for (QCheckBox *box : {m_keepsShape, m_isForPaper, m_viewpoints})
        connect(box, &QCheckBox::toggled, this, &ExportDialog::followShape);
    connect(m_background, &QComboBox::activated, this, &ExportDialog::followShape);
    followShape();
}

ExportDialog::~ExportDialog()
{
    m_workspace.jobs().cancel(previewLabel);
}

void ExportDialog::followShape()
{
    const double shape = double(m_viewPixels.height()) / m_viewPixels.width();
    const QSignalBlocker pixels(m_height);
    const QSignalBlocker paper(m_paperHeight);
    if (m_keepsShape->isChecked()) {
        // A video needs even sides.
        m_height->setValue(2 * qRound(m_width->value() * shape / 2));
        m_paperHeight->setValue(qRound(m_paperWidth->value() * shape));
    }
    m_previewSoon.start();
}

void ExportDialog::drawPreview()
{
    Film small;
    try {
        small = film().previewIn(previewRoom * devicePixelRatioF());
    } catch (const Error &error) {
        return m_problem->setText(error.message());
    }
    m_problem->clear();
    const auto image = std::make_shared<QImage>();
    const auto problem = std::make_shared<QString>();
    m_workspace.runWithRenderer(
        previewLabel,
        [=, shown = scene()](Renderer &renderer, Task &task) {
            try {
                *image = exportImage(renderer, shown, small, task);
            } catch (const UsageError &error) {
                *problem = inWindowWords(error.message());
            }
        },
        [=, this, preview = QPointer(m_preview)] {
            if (!preview)
                return;
            if (!problem->isEmpty())
                return m_problem->setText(*problem);
            image->setDevicePixelRatio(preview->devicePixelRatioF());
            preview->setPixmap(QPixmap::fromImage(*image));
        });
}

Scene ExportDialog::scene() const
{
    Scene shown = m_workspace.scene();
    if (m_background->currentIndex() == White)
        shown.set(m_workspace.activeView(), "view.background", "#ffffff");
    return shown;
}

QLayout *ExportDialog::createFileRow()
{
    m_path->setMinimumWidth(240);
    QPushButton *browse = createButton("Browse…", {}, {}, [this] {
        const QString filter = "*." + QFileInfo(m_kind->currentData().toString()).suffix();
        if (const QString path = askSavePath(this, "Export", m_path->text(), filter);
            !path.isEmpty()) {
            m_path->setText(path);
            m_path->setProperty("confirmed", path);
        }
    });
    browse->setAutoDefault(false);
    return createRow({{m_path, 1}, browse});
}

QLayout *ExportDialog::createSizeRow()
{
    QComboBox *presets = named(new QComboBox, {}, "Usual sizes in pixels");
    presets->setPlaceholderText("Usual sizes");
    presets->addItem("Full HD", Film().size);
    presets->addItem("4K", QSize(3840, 2160));
    presets->addItem("Twice the view", m_viewPixels * 2);
    presets->addItem("Poster, A0 at 300 dpi", QSize(14044, 9934));
    connect(presets, &QComboBox::activated, this, [=, this] {
        m_width->setValue(presets->currentData().toSize().width());
        m_height->setValue(presets->currentData().toSize().height());
    });
    for (QWidget *widget : QList<QWidget *>{m_width, m_height, presets})
        connect(m_isForPaper, &QCheckBox::toggled, widget, &QWidget::setDisabled);
    return createRow({m_width, new QLabel("×"), m_height, {presets, 1}});
}

QLayout *ExportDialog::createPaperRow()
{
    m_isForPaper->setObjectName("forPaper");
    m_isForPaper->setToolTip("Text is then 8 points high");
    m_dpi->setSuffix(" dpi");
    QComboBox *presets = named(new QComboBox, "paperPresets", "Usual widths on paper");
    presets->setPlaceholderText("Usual widths");
    for (const auto &[text, millimetres] :
         {std::pair("One column", 89), {"Two columns", 183}, {"A4, wide", 297}})
        presets->addItem(text, millimetres);
    connect(presets, &QComboBox::activated, this,
            [=, this] { m_paperWidth->setValue(presets->currentData().toInt()); });
    auto *row = new QHBoxLayout;
    for (QWidget *widget :
         QList<QWidget *>{m_paperWidth, new QLabel("×"), m_paperHeight, m_dpi, presets}) {
        row->addWidget(widget);
        widget->setEnabled(false);
        connect(m_isForPaper, &QCheckBox::toggled, widget, &QWidget::setEnabled);
    }
    row->addStretch();
    return row;
}

QWidget *ExportDialog::createMotionGroup()
{
    const Scene &scene = m_workspace.scene();
    m_frames->setToolTip("A video plays 30 a second");
    m_lastDate->setObjectName("lastDate");
    m_lastDate->setPlaceholderText("time stands still");
    m_lastDate->setToolTip("The first frame has the scene's date, " + scene.clock.now.toUtcText());
    m_turn->setRange(-3600, 3600);
    m_turn->setDecimals(0);
    m_turn->setSuffix("°");
    if (scene.view(m_workspace.activeView()).kind() == ViewKind::Orbits) {
        const double seconds = double(m_frames->value()) / Film().framesPerSecond;
        m_lastDate->setText(
            scene.clock.now.plusDays(scene.clock.daysPerSecond * seconds).toUtcText());
    } else if (const std::vector<Time> steps = scene.stepDates(); !steps.empty()) {
        m_lastDate->setText(steps.back().toUtcText());
    } else {
        m_turn->setValue(360);
    }
    m_viewpoints->setEnabled(viewpointsOf(scene, m_workspace.activeView()).size() > 1);
    connect(m_viewpoints, &QCheckBox::clicked, this, [this] {
        Film timed{.view = m_workspace.activeView(), .visitsViewpoints = true};
        timed.fitToScene(m_workspace.scene(), false);
        m_frames->setValue(timed.frames);
        m_lastDate->clear();
        m_turn->setValue(0);
    });
    auto *group = new QGroupBox("Motion");
    auto *form = new QFormLayout(group);
    form->addRow("Frames", m_frames);
    form->addRow("Run until (UTC)", m_lastDate);
    form->addRow("Circle the target by", m_turn);
    form->addRow(m_viewpoints);
    return group;
}

Film ExportDialog::film() const
{
    Film film{m_workspace.activeView(),
              {m_width->value(), m_height->value()},
              m_background->currentIndex() == Transparent};
    film.isForgiving = true;
    film.panels = m_panels->currentText().split(',', Qt::SkipEmptyParts);
    if (m_isForPaper->isChecked())
        film.setPaper(QSizeF(m_paperWidth->value(), m_paperHeight->value()), m_dpi->value());
    if (!holdsManyFrames(m_path->text()))
        return film;
    film.frames = m_frames->value();
    film.turnDegrees = m_turn->value();
    film.visitsViewpoints = m_viewpoints->isChecked();
    film.lastDate = Time::parse(m_lastDate->text());
    if (!film.lastDate && !m_lastDate->text().trimmed().isEmpty())
        throw Error("Write the last date as 2029-04-13 or 2029-04-13 21:45.");
    return film;
}

void ExportDialog::accept()
{
    const QString path = m_path->text();
    Film wanted;
    QStringList existing;
    try {
        wanted = film();
        checkExport(m_workspace.scene(), wanted, *createFrameSink(path, wanted));
        existing = framePaths(path, wanted);
        existing.removeIf([](const QString &file) { return !QFile::exists(file); });
        for (const QString &file : std::as_const(existing)) {
            if (isInput(this, file))
                throw Error(file + " is open in this scene. Choose another name.");
        }
    } catch (const Error &error) {
        return m_problem->setText(error.message());
    }
    if (!existing.isEmpty() && existing != QStringList(m_path->property("confirmed").toString())
        && QMessageBox::question(
               this, "Export",
               existing.size() == 1
                   ? "The file exists. Replace it?"
                   : QString("%1 of these frames exist. Replace them?").arg(existing.size()))
               != QMessageBox::Yes)
        return;
    rememberFolderOf(path);
    const auto work = [path, wanted, scene = scene()](Renderer &renderer, Task &task) {
        const std::unique_ptr<FrameSink> sink = createFrameSink(path, wanted);
        exportFilm(renderer, scene, wanted, {}, *sink, task);
        sink->commit();
    };
    m_workspace.runWithRenderer(
        "Exporting " + QFileInfo(path).fileName(), work,
        [&workspace = m_workspace, path] {
            workspace.notify({Notice::Kind::Done, "Exported " + path});
        },
        Jobs::Loss::AFile);
    QDialog::accept();
}

void copyFrame(Workspace &workspace, QSize size)
{
    const auto image = std::make_shared<QImage>();
    const auto work = [image, scene = workspace.scene(),
                       film = Film{workspace.activeView(), size}](Renderer &renderer, Task &task) {
        *image = exportImage(renderer, scene, film, task);
    };
    workspace.runWithRenderer("Copying the frame", work, [&workspace, image] {
        QApplication::clipboard()->setImage(*image);
        workspace.notify({Notice::Kind::Done, "The frame is on the clipboard"});
    });
}

} // namespace tellurion
