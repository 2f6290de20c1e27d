#include "ui/render/fonts.h"

#include "core/base/host.h"

#include <QFile>
#include <QFontDatabase>
#include <QGuiApplication>

namespace tellurion {

void provideFont()
{
    const QString file = Host::get().dataFolder + "/fonts/DejaVuSans.ttf";
    if (QFile::exists(file) && QFontDatabase::families().isEmpty()
        && QFontDatabase::addApplicationFont(file) >= 0)
        QGuiApplication::setFont(QFont("DejaVu Sans", QGuiApplication::font().pointSize()));
}

} // namespace tellurion
