#include "ui/export/figure.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/settings/layer_settings.h"
#include "core/stage/map_camera.h"
#include "operations/recipes.h"
#include "ui/render/render_target.h"
#include "ui/render/renderer.h"

#include <QCoreApplication>
#include <QPicture>

namespace tellurion {
namespace {

constexpr double legendColumn = 160; ///< points
constexpr int mostPanels = 26;

struct FigurePanel {
    Scene scene;
    int view = 0;
    QString title;
};

bool isColored(const Dataset &dataset)
{
    return dataset.as<Values>() || dataset.as<Image>() || dataset.as<PointSet>()
           || (dataset.recipe && givesGrid(*dataset.recipe));
}

QStringList spelledOut(const Scene &scene, const Film &film)
{
    QStringList names;
    for (const QString &name : film.panels) {
        const qsizetype before = names.size();
        for (const View &view : scene.views) {
            if (name == "views" && view.isOpen)
                names << view.name;
        }
        for (const Dataset *dataset : scene.shownIn(film.view)) {
            if (name == "layers" && isColored(*dataset))
                names << dataset->name;
        }
        for (const Time date : name == "steps" ? scene.stepDates() : std::vector<Time>())
            names << date.toExactText();
        if (names.size() == before)
            names << name.trimmed();
    }
    if (names.size() > mostPanels)
        throw UsageError(QString("⟦panels⟧ gives %1 panels, and a figure has at most %2.")
                             .arg(names.size())
                             .arg(mostPanels));
    return names;
}

FigurePanel panelNamed(const Scene &scene, const QStringList &names, const QString &name, int view,
                       Task &task)
{
    FigurePanel panel{scene, view, {}};
    if (const auto found = std::ranges::find(scene.views, name, &View::name);
        found != scene.views.end()) {
        panel = {scene, found->id, found->settings[setting::viewTitle].value_or(QString())};
    } else if (scene.findDataset(name)) {
        for (Layer &layer : panel.scene.view(view).layers) {
            if (const Dataset *dataset = scene.dataset(layer.dataset);
                dataset && names.contains(dataset->name))
                layer.isVisible = dataset->name == name;
        }
        panel.title = name;
    } else {
        // A bare year is no Julian date here.
        const std::optional<Time> date =
            Time::parse(name.size() == 4 && name.toInt() > 0 ? name + "-07-01" : name);
        if (!date)
            throw UsageError(
                QString("⟦panels⟧ takes views, layers or dates of the scene, and \"%1\" is none.")
                    .arg(name));
        panel.scene.clock.now = *date;
        panel.scene.followClock(task);
        const auto dated = std::ranges::find_if(
            panel.scene.datasets, [](const Dataset &one) { return bool(one.timeAxis); });
        panel.title = dated != panel.scene.datasets.end() ? dated->stepText()
                                                          : date->toUtcText().remove("T00:00:00Z");
    }
    return panel;
}

Overlay::Kept legendsOf(Renderer &renderer, const FigurePanel &panel, const Film &film, Task &task)
{
    RenderTarget target;
    QPicture unwanted;
    QPainter aside(&unwanted);
    Scene shown = panel.scene;
    shown.followClock(task);
    return renderer
        .render(shown,
                {.view = panel.view,
                 .size = film.size,
                 .tile = QRect(0, 0, 16, 16) & QRect({}, film.size),
                 .pixelScale = film.pixelScale(),
                 .isForgiving = film.isForgiving,
                 .isPanel = true,
                 .page = &aside},
                target, task)
        .legends;
}

void shareRanges(std::vector<FigurePanel> &panels, const std::vector<Overlay::Kept> &legends)
{
    QMap<QString, Interval> ranges;
    for (const Overlay::Kept &own : legends) {
        for (const Overlay::ColorBar &bar : own.colorBars) {
            const Interval known = ranges.value(bar.title, {bar.low, bar.high});
            ranges[bar.title] = {std::min(known.first, bar.low), std::max(known.second, bar.high)};
        }
    }
    for (std::size_t i = 0; i < panels.size(); ++i) {
        for (const Overlay::ColorBar &bar : legends[i].colorBars) {
            Dataset *dataset = panels[i].scene.dataset(bar.dataset);
            if (dataset && ranges[bar.title] != Interval(bar.low, bar.high)
                && !std::holds_alternative<Interval>(dataset->settings[setting::layerLimits]))
                dataset->settings.set(setting::layerColorRange, ranges[bar.title]);
        }
    }
}

/// A legend that not all panels have names those that do. Captions stay if all have them.
void paintSharedColumn(const std::vector<Overlay::Kept> &legends, Overlay &overlay)
{
    QList<std::pair<Overlay::ColorBar, QStringList>> bars;
    QList<Overlay::Key> keys;
    QStringList captions = legends.front().captions;
    for (const Overlay::Kept &own : legends) {
        for (const Overlay::ColorBar &bar : own.colorBars) {
            const auto same = std::ranges::find_if(bars, [&](const auto &known) {
                const Overlay::ColorBar &other = known.first;
                return std::tie(bar.title, bar.colors, bar.low, bar.high, bar.isLog, bar.edges)
                       == std::tie(other.title, other.colors, other.low, other.high, other.isLog,
                                   other.edges);
            });
            (same == bars.end() ? bars.emplace_back(bar, QStringList()) : *same).second
                << QChar('a' + int(&own - legends.data()));
        }
        std::ranges::copy_if(own.keys, std::back_inserter(keys),
                             [&](const Overlay::Key &key) { return !keys.contains(key); });
        captions.removeIf([&](const QString &line) { return !own.captions.contains(line); });
    }
    for (auto [bar, letters] : std::as_const(bars)) {
        bar.title +=
            letters.size() < std::ssize(legends) ? " (" + letters.join(", ") + ')' : QString();
        overlay.colorBar(bar);
    }
    for (const Overlay::Key &key : std::as_const(keys))
        overlay.key(key.title, key.entries, key.arrowLength);
    for (const QString &line : std::as_const(captions))
        overlay.caption(line);
}

/// As large as can be, for subjects that are as wide over their height as the first panel's.
int panelsAcross(const std::vector<FigurePanel> &panels, QSizeF room)
{
    const Dataset *ground = nullptr;
    for (const Dataset *dataset : panels.front().scene.shownIn(panels.front().view))
        ground = dataset->ground() && isMap(panels.front().scene.view(panels.front().view))
                     ? dataset
                     : ground;
    const double shape =
        ground ? double(ground->ground()->columns()) / double(ground->ground()->rows()) : 1.3;
    const auto count = int(panels.size());
    int best = 1;
    const auto heightWith = [&](int across) {
        const int down = (count + across - 1) / across;
        return std::min(room.height() / down - 75, (room.width() / across - 40) / shape)
               * (count % across == 0 ? 1 : 0.85);
    };
    for (int across = 2; across <= count; ++across)
        best = heightWith(across) > heightWith(best) ? across : best;
    return best;
}

/// Draws on the figure, whose painter has been moved to the panel's corner.
struct PanelSink : FrameSink {
    PanelSink(QPainter &figure, bool keepsText) : figure(figure), keepsText(keepsText) {}

    void add(int, QImage image) override { figure.drawImage(QRectF(image.rect()), image); }
    QPainter *page() override { return keepsText ? &figure : nullptr; }

    QPainter &figure;
    bool keepsText;
};

} // namespace

std::vector<FrameStatistics> exportFigure(Renderer &renderer, const Scene &scene, const Film &film,
                                          const ExportOptions &options, FrameSink &sink, Task &task)
{
    const QStringList names = spelledOut(scene, film);
    const QColor background =
        QRgb(scene.settingsOf(film.view)[setting::viewBackground].value_or(Rgb(0xffffff)));
    std::vector<FigurePanel> panels;
    for (const QString &name : names) {
        FigurePanel &panel = panels.emplace_back(panelNamed(scene, names, name, film.view, task));
        Settings &own = panel.scene.view(panel.view).settings;
        own.set(setting::viewTitle,
                QString("(%1) %2").arg(QChar('a' + int(panels.size()) - 1), panel.title).trimmed());
        if (!panel.scene.view(panel.view).showsOrbits())
            own.set(setting::viewBackground, Rgb(background.rgb() & 0xffffff));
    }
    const double scale = film.pixelScale();
    const std::optional<QString> title = names.contains(scene.view(film.view).name)
                                             ? std::nullopt
                                             : scene.settingsOf(film.view)[setting::viewTitle];
    const QRectF room =
        QRectF({}, QSizeF(film.size) / scale).adjusted(0, title ? 32 : 0, -legendColumn, 0);
    const int across = film.panelsAcross > 0 ? std::min(film.panelsAcross, int(panels.size()))
                                             : panelsAcross(panels, room.size());
    const int down = (int(panels.size()) + across - 1) / across;
    Film each =
        film.panelOf({int(room.width() * scale / across), int(room.height() * scale / down)});
    if (std::min(each.size.width(), each.size.height()) < 70 * scale)
        throw UsageError(QString("%1 panels need a larger ⟦size⟧.").arg(panels.size()));

    std::vector<Overlay::Kept> legends(panels.size());
    const auto findLegends = [&] {
        std::ranges::transform(panels, legends.begin(), [&](const FigurePanel &panel) {
            return legendsOf(renderer, panel, each, task);
        });
    };
    findLegends();
    shareRanges(panels, legends);
    findLegends();

    QImage image(sink.page() ? QSize(1, 1) : film.size, film.isTransparent
                                                            ? QImage::Format_RGBA8888_Premultiplied
                                                            : QImage::Format_RGBX8888);
    if (image.isNull())
        throw Error("there is no memory for so large a figure.");
    image.fill(film.isTransparent ? Qt::transparent : background);
    QPainter onImage(&image);
    QPainter &painter = sink.page() ? *sink.page() : onImage;
    if (sink.page() && !film.isTransparent)
        painter.fillRect(QRect({}, film.size), background);
    std::vector<FrameStatistics> costs;
    for (int i = 0; i < std::ssize(panels); ++i) {
        const auto [row, column] = std::div(i, across);
        painter.save();
        painter.translate(column * each.size.width(),
                          std::round(room.top() * scale) + row * each.size.height());
        PanelSink panelSink(painter, sink.page() != nullptr);
        each.view = panels[i].view;
        costs.push_back(
            exportFilm(renderer, panels[i].scene, each, options, panelSink, task).front());
        painter.restore();
    }

    Overlay overlay;
    overlay.begin(film.size, {0, 0, 1, 1}, scale, background, &painter);
    overlay.setColumn({room.right() + 8, room.top() + 42, legendColumn - 12, room.height() - 42});
    if (title)
        overlay.title({Overlay::margin, 8}, overlay.size().width() - 2 * Overlay::margin, *title);
    paintSharedColumn(legends, overlay);
    overlay.end();
    onImage.end();
    if (sink.page())
        return costs;
    image.setDotsPerMeterX(
        int(std::lround(film.dpi.value_or(96) * 1000 / Film::millimetresPerInch)));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    image.setText("Software", ("Tellurion " + QCoreApplication::applicationVersion()).trimmed());
    sink.add(0, image);
    return costs;
}

} // namespace tellurion
