#include "ui/window/help.h"

#include "backends/device_list.h"
#include "core/terrain/terrain.h"
#include "ui/render/gl_context.h"
#include "ui/views/camera_controls.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMessageBox>

#include <H5public.h>

namespace tellurion {
namespace {

void showControls(QWidget *parent)
{
    QString rows;
    for (const auto &[input, effect] : CameraControls::bindings())
        rows += QString("<tr><td><b>%1</b></td><td>%2</td></tr>").arg(input, effect);
    QMessageBox box(QMessageBox::NoIcon, "Mouse and keys",
                    "<table cellspacing=6>" + rows + "</table>", QMessageBox::Close, parent);
    box.exec();
}

void showAbout(QWidget *parent)
{
    QMessageBox::about(
        parent, "About Tellurion",
        "<h3>Tellurion " + QApplication::applicationVersion()
            + "</h3>"
              "<p>Terrain and the solar system, computed in place on the GPU.</p>"
              "<p>Apache License 2.0. The samples hold data of NASA/JPL, NOAA and the USGS.</p>");
}

} // namespace

QString diagnostics(const Workspace &workspace)
{
    const SharedDevice &device = workspace.device();
    QStringList lines{
        "Tellurion " + QApplication::applicationVersion(),
        QString("System: %1, Linux %2, %3")
            .arg(QSysInfo::prettyProductName(), QSysInfo::kernelVersion(),
                 QApplication::platformName()),
        QString("Libraries: Qt %1, HDF5 %2.%3.%4")
            .arg(qVersion())
            .arg(H5_VERS_MAJOR)
            .arg(H5_VERS_MINOR)
            .arg(H5_VERS_RELEASE),
        "Graphics: " + workspace.glDescription(),
        QString("In use: %1, %2 (%3)")
            .arg(device.device().info().id, transferName(device.transfer()), device.reason())};
    for (const DeviceInfo &info : listDevices()) {
        lines << QString("Device %1: %2, %3, %4 MiB. %5")
                     .arg(info.id, info.name, info.driver, QString::number(info.memoryBytes >> 20),
                          info.reason)
                     .trimmed();
    }
    const Scene &scene = workspace.scene();
    for (const Dataset &dataset : scene.datasets) {
        if (dataset.terrain())
            lines << QString("Terrain: %1×%2")
                         .arg(dataset.terrain()->columns())
                         .arg(dataset.terrain()->rows());
        if (dataset.bodies())
            lines << QString("Bodies: %1").arg(dataset.bodies()->size());
    }
    lines << "Date: " + scene.clock.now.toUtcText()
          << "View: " + scene.view(workspace.activeView()).name;
    const Settings settings = scene.settingsOf(workspace.activeView());
    for (const SettingSpec &spec : settingSpecs()) {
        if (spec.kind != SettingSpec::Kind::File
            && settings.text(spec.key) != Settings().text(spec.key))
            lines << spec.key + ('=' + settings.text(spec.key));
    }
    return lines.join('\n') + '\n';
}

void fillHelpMenu(QMenu &menu, Workspace &workspace)
{
    QWidget *window = menu.parentWidget()->window();
    menu.addAction("&Mouse and keys", QKeySequence::HelpContents, window,
                   [window] { showControls(window); });
    menu.addAction(
            "Copy &diagnostics", window,
            [&workspace] {
                QApplication::clipboard()->setText(diagnostics(workspace));
                workspace.notify({Notice::Kind::Done, "The diagnostics are on the clipboard"});
            })
        ->setObjectName("copyDiagnostics");
    menu.addAction("&About Tellurion", window, [window] { showAbout(window); });
}

} // namespace tellurion
