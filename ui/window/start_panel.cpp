#include "ui/window/start_panel.h"

#include "operations/operation.h"
#include "ui/views/journeys.h"
#include "ui/widgets/icons.h"
#include "ui/window/documents.h"

#include <QFileInfo>
#include <QKeyEvent>
#include <QShortcut>

namespace tellurion {
namespace {

struct JobCard {
    const char *icon;
    const char *title;
    QStringList samples;
    QStringList assignments;
    const char *dock = "inspector";
    bool standsAtSite = false;
};

std::vector<JobCard> jobCards()
{
    return {{"compare",
             "Measure a glacier's change",
             {"glacier-2000", "glacier-2020", "glacier-outline"},
             {"difference.inside=outline (synthetic)"}},
            {"map",
             "Make a map for a paper",
             {"glacier-2020", "glacier-outline", "glacier-speed"},
             {"camera.mode=map"}},
            {"film",
             "Film a time series",
             {"glacier-series"},
             {"camera.azimuth=110", "camera.zoom=1.3"}},
            {"profile",
             "Profile along a line",
             {"jacksboro"},
             {"profile.line=-84.38,36.5:-84.12,36.68"}},
            {"site", "Report on a site", {"jacksboro"}, {"site.at=-84.25,36.6"}},
            {"risk",
             "Find an impact corridor",
             {"2024-yr4"},
             {"risk.bodies=2024 YR4", "risk.clones=20000"}},
            {"orbits",
             "Draw a flyby",
             {"solar-system"},
             {"bodies.selected=Apophis", "approaches.bodies=Apophis", "approaches.to=2030-01-01"}},
            {"night",
             "Plan a night",
             {"solar-system"},
             {"bodies.selected=Psyche", "sky.site=950"},
             "observe"},
            {"find",
             "Identify asteroids",
             {"solar-system"},
             {"bodies.selected=Psyche", "sky.site=950"},
             "observe",
             true}};
}

} // namespace

StartPanel::StartPanel(Workspace &workspace, Documents &documents,
                       std::function<void(const QString &)> showDock)
    : m_workspace(workspace), m_documents(documents), m_showDock(std::move(showDock))
{
    setObjectName("cards");
    setAccessibleName("Recent sessions, and jobs to try on the samples");
    setViewMode(IconMode);
    setMovement(Static);
    setWrapping(false);
    setWordWrap(true);
    setFrameShape(NoFrame);
    setHorizontalScrollMode(ScrollPerPixel);
    setIconSize({64, 44});
    viewport()->setCursor(Qt::PointingHandCursor);
    const auto open = [this] {
        if (currentRow() >= 0)
            std::function<void()>(m_openers.at(currentRow()))();
    };
    connect(this, &QListWidget::itemClicked, this, open);
    new QShortcut(Qt::Key_Return, this, open, Qt::WidgetShortcut);
}

void StartPanel::addCard(const QIcon &icon, const QString &text, const QString &tip,
                         std::function<void()> open)
{
    auto *item = new QListWidgetItem(icon, text, this);
    item->setToolTip("<p>" + tip.toHtmlEscaped() + "</p>");
    item->setSizeHint({fontMetrics().horizontalAdvance("glacier's change") + 10,
                       iconSize().height() + 3 * fontMetrics().height()});
    m_openers.push_back(std::move(open));
}

void StartPanel::addRecentSessions()
{
    constexpr int mostSessions = 4;
    for (const FileRequest &file : Documents::recentFiles()) {
        if (!file.argument.endsWith(".tellurion") || count() > mostSessions)
            continue;
        try {
            const Thumbnail picture = loadThumbnail(file.argument);
            const QImage image(reinterpret_cast<const uchar *>(picture.rgb.constData()),
                               picture.width, picture.height, 3L * picture.width,
                               QImage::Format_RGB888);
            addCard(image.isNull() ? lineIcon("save") : QIcon(QPixmap::fromImage(image.copy())),
                    QFileInfo(file.argument).completeBaseName(), file.argument,
                    [=, this] { m_documents.open({file}); });
        } catch (const Error &) {
            continue; // it has been moved or removed
        }
    }
}

void StartPanel::showEvent(QShowEvent *event)
{
    clear();
    m_openers.clear();
    addCard(lineIcon("open"), "Open your own files…", "Or drop them on the window",
            [this] { m_documents.askAndOpen(); });
    addRecentSessions();
    for (const JobCard &card : jobCards()) {
        std::vector<FileRequest> files;
        for (const QString &sample : card.samples)
            files.push_back({"sample:" + sample});
        addCard(lineIcon(card.icon), card.title, "Try it on " + card.samples.join(", "), [=, this] {
            Assignments assignments;
            for (const QString &text : card.assignments)
                assign(assignments, text.section('=', 0, 0), text.section('=', 1));
            m_documents.openJob(files, assignments, [=, this] {
                m_showDock(card.dock);
                if (card.standsAtSite)
                    standAtSite(m_workspace);
            });
        });
    }
    QListWidget::showEvent(event);
}

} // namespace tellurion
