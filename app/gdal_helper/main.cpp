#include "app/gdal_helper/requests.h"

#include <QJsonDocument>

#include <cpl_http.h>

#include <seccomp.h>

#include <csignal>
#include <cstdio>
#include <memory>
#include <unistd.h>

namespace tellurion::helper {
namespace {

/// A local file can name a URL in many ways (VRT, WMS, OPeNDAP, a database), and each driver has
/// its own client, so the kernel is asked to refuse new sockets.
bool forbidSockets()
{
    const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                                   seccomp_release);
    return filter && seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1) == 0
           && seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 0) == 0
           && seccomp_load(filter.get()) == 0;
}

void configureGdal()
{
    CPLSetErrorHandler(CPLQuietErrorHandler);
    CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    CPLSetConfigOption("GDAL_HTTP_MAX_RETRY", "0");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    CPLSetConfigOption("RAW_CHECK_FILE_SIZE", "YES");
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    qputenv("PROJ_NETWORK", "OFF");
    GDALSetCacheMax64(GIntBig(64) << 20);
    GDALAllRegister();
}

bool transfer(auto call, char *bytes, std::size_t count)
{
    while (count > 0) {
        const ssize_t moved = call(STDIN_FILENO, bytes, count);
        if (moved <= 0)
            return false;
        bytes += moved;
        count -= std::size_t(moved);
    }
    return true;
}

bool receiveMessage(Message &message)
{
    std::array<std::uint32_t, 2> sizes{};
    if (!transfer(::read, reinterpret_cast<char *>(sizes.data()), sizeof sizes))
        return false;
    QByteArray json(sizes[0], Qt::Uninitialized);
    message.payload.resize(sizes[1]);
    if (!transfer(::read, json.data(), sizes[0])
        || !transfer(::read, message.payload.data(), sizes[1]))
        return false;
    message.fields = QJsonDocument::fromJson(json).object();
    return true;
}

bool sendMessage(Message message)
{
    QByteArray json = QJsonDocument(message.fields).toJson(QJsonDocument::Compact);
    std::array sizes{std::uint32_t(json.size()), std::uint32_t(message.payload.size())};
    return transfer(::write, reinterpret_cast<char *>(sizes.data()), sizeof sizes)
           && transfer(::write, json.data(), sizes[0])
           && transfer(::write, message.payload.data(), sizes[1]);
}

Message answer(const Message &request, Rasters &rasters, Pictures &pictures, GeoTiffOutput &output)
{
    CPLErrorReset();
    const QString action = request.fields["do"].toString();
    if (action == "describe")
        return rasters.describe(request.fields);
    if (action == "read")
        return rasters.read(request.fields);
    if (action == "crs")
        return describeCrs(request.fields);
    if (action == "vectors")
        return readVectors(request.fields);
    if (action == "picture")
        return pictures.read(request.fields);
    if (action == "map")
        writeMap(request);
    else if (action == "create")
        output.create(request.fields);
    else if (action == "write")
        output.write(request);
    else if (action == "close")
        output.close(request.fields);
    else
        throw Failure("tellurion-gdal is from another release. Install both again.");
    return {};
}

int serve()
{
    // Ctrl+C reaches this process too. The program decides what it means.
    std::signal(SIGINT, SIG_IGN);
    const bool isConfined = forbidSockets();
    configureGdal();
    Rasters rasters;
    Pictures pictures;
    GeoTiffOutput output;
    Message request;
    Message reply;
    while (sendMessage(std::move(reply)) && receiveMessage(request)) {
        try {
            if (!isConfined)
                throw Failure("GDAL is not run, because this kernel cannot keep it from the "
                              "network (it has no seccomp filters).");
            reply = answer(request, rasters, pictures, output);
        } catch (const std::bad_alloc &) {
            reply = {{{"error", "there is not enough memory for what the file declares."}}};
        } catch (const std::exception &failure) {
            reply = {{{"error", failure.what()}}};
        }
    }
    return 0;
}

} // namespace

Failure Failure::ofNetwork()
{
    return Failure("the file refers to data on the network, which Tellurion never reaches. "
                   "Download the data first.");
}

Failure Failure::withCause(const QString &what)
{
    QString cause = QString::fromUtf8(CPLGetLastErrorMsg()).simplified();
    if (cause.contains("/vsicurl") || cause.contains("/vsis3") || cause.contains("://")
        || CPLGetLastErrorNo() == CPLE_HttpResponse || cause.contains("connect to"))
        return ofNetwork();
    while (cause.endsWith('.'))
        cause.chop(1);
    return Failure(cause.isEmpty() ? what + '.' : QString("%1 (GDAL: %2).").arg(what, cause));
}

} // namespace tellurion::helper

int main(int argumentCount, char ** /*arguments*/)
{
    if (argumentCount > 1 || ::isatty(STDIN_FILENO) != 0) {
        std::fputs("tellurion-gdal reads and writes rasters for tellurion, which starts it.\n",
                   stderr);
        return 2;
    }
    return tellurion::helper::serve();
}
