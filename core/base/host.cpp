#include "core/base/host.h"

#include <QDir>

namespace tellurion {
namespace {

Host &theHost()
{
    static Host host;
    return host;
}

} // namespace

Host Host::installedIn(const QString &prefix)
{
    const QString root = QDir::cleanPath(prefix);
    return {root + "/share/tellurion", root + "/bin/tellurion", root + "/bin/tellurion-gdal"};
}

void Host::set(Host host)
{
    theHost() = std::move(host);
}

const Host &Host::get()
{
    return theHost();
}

} // namespace tellurion
