#include "ui/render/fonts.h"

#include "core/base/host.h"

#include <QFile>
#include <QFontDatabase>
#include <QGuiApplication>

namespace tellurion {

void provideFont()
{
    const QString folder = Host::get().dataFolder + "/fonts";
    if (!QFile::exists(folder))
        return;
    // Fontconfig prints an error if it finds no settings. It reads them once, at the first font.
    const bool lacksSettings = !QFile::exists("/etc/fonts")
                               && qEnvironmentVariableIsEmpty("FONTCONFIG_FILE")
                               && qEnvironmentVariableIsEmpty("FONTCONFIG_PATH");
    if (lacksSettings)
        qputenv("FONTCONFIG_PATH", QFile::encodeName(folder));
    if (!QFontDatabase::hasFamily("DejaVu Sans"))
        QFontDatabase::addApplicationFont(folder + "/DejaVuSans.ttf");
    if (lacksSettings)
        qunsetenv("FONTCONFIG_PATH");
}

} // namespace tellurion
