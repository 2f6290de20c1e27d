#include "core/io/grids/gdal_helper.h"

#include "core/base/error.h"
#include "core/base/host.h"
#include "core/base/task.h"
#include "core/terrain/crs.h"
#include "core/terrain/vertical_datum.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tellurion {

GdalHelper::~GdalHelper()
{
    stop();
}

bool GdalHelper::isAvailable()
{
    const std::lock_guard lock(m_mutex);
    return start();
}

QString GdalHelper::installAdvice()
{
    return "Install GDAL: apt install gdal-bin, or with no root, pip install rasterio pyogrio "
           "beside pytellurion.";
}

// QProcess would tie the child to one thread, and grids are read from whichever thread needs them.
bool GdalHelper::start()
{
    if (m_socket >= 0)
        return true;
    QByteArray program =
        QFile::encodeName(qEnvironmentVariable("TELLURION_GDAL_HELPER", Host::get().gdalHelper));
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return false;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // An inherited descriptor would keep the lock of an HDF5 file that this process has closed.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    QByteArray flag = "--vectors";
    std::array<char *, 3> arguments{program.data(),
                                    m_purpose == Purpose::Vectors ? flag.data() : nullptr, nullptr};
    if (posix_spawn(&m_processId, program, &actions, nullptr, arguments.data(), environ) != 0)
        m_processId = -1;
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    m_socket = ends[0];

    Reply greeting;
    if (receiveReply(greeting, nullptr))
        return true;
    stop();
    return false;
}

void GdalHelper::stop()
{
    if (m_socket >= 0)
        ::close(m_socket);
    if (m_processId > 0) {
        ::kill(m_processId, SIGKILL);
        ::waitpid(m_processId, nullptr, 0);
    }
    m_socket = m_processId = -1;
}

bool GdalHelper::send(QByteArrayView bytes) const
{
    while (!bytes.isEmpty()) {
        const ssize_t sent =
            ::send(m_socket, bytes.data(), std::size_t(bytes.size()), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes = bytes.sliced(std::max<ssize_t>(sent, 0));
    }
    return true;
}

bool GdalHelper::receive(char *bytes, std::size_t count, const Task *task) const
{
    constexpr int cancelCheckMilliseconds = 100;
    while (count > 0) {
        if (task && task->isCancelled())
            return false;
        pollfd readable{m_socket, POLLIN, 0};
        if (::poll(&readable, 1, cancelCheckMilliseconds) <= 0)
            continue;
        const ssize_t received = ::recv(m_socket, bytes, count, 0);
        if (received <= 0)
            return false;
        bytes += received;
        count -= std::size_t(received);
    }
    return true;
}

bool GdalHelper::receiveReply(Reply &reply, const Task *task) const
{
    std::array<std::uint32_t, 2> sizes{};
    if (!receive(reinterpret_cast<char *>(sizes.data()), sizeof sizes, task))
        return false;
    QByteArray json(sizes[0], Qt::Uninitialized);
    reply.payload.resize(sizes[1]);
    if (!receive(json.data(), sizes[0], task) || !receive(reply.payload.data(), sizes[1], task))
        return false;
    reply.fields = QJsonDocument::fromJson(json).object();
    return true;
}

GdalHelper::Reply GdalHelper::call(const QString &subject, const QJsonObject &request,
                                   const Task *task, QByteArrayView payload)
{
    const std::lock_guard lock(m_mutex);
    if (!start())
        throw Error(subject + ": this needs GDAL. " + installAdvice());
    const QByteArray json = QJsonDocument(request).toJson(QJsonDocument::Compact);
    const std::array sizes{std::uint32_t(json.size()), std::uint32_t(payload.size())};
    Reply reply;
    if (!send({reinterpret_cast<const char *>(sizes.data()), sizeof sizes}) || !send(json)
        || !send(payload) || !receiveReply(reply, task)) {
        stop();
        if (task)
            task->throwIfCancelled();
        throw Error(subject + ": GDAL stopped while it worked on the file, which may be damaged.");
    }
    if (reply.fields.contains("error"))
        throw Error(subject + ": " + reply.fields.value("error").toString());
    return reply;
}

QJsonObject gridRequest(std::int64_t columns, std::int64_t rows, const Georeference &georeference)
{
    const MapPoint across = georeference.columnStep;
    const MapPoint down = georeference.rowStep;
    const double degreesPerUnit =
        georeference.isDegrees
            ? describeCrs(georeference.crs).value_or(CrsFacts()).degreesPerUnit.value_or(1)
            : 1;
    QJsonArray transform;
    for (const double number : {georeference.origin.x - (across.x + down.x) / 2, across.x, down.x,
                                georeference.origin.y - (across.y + down.y) / 2, across.y, down.y})
        transform << number / degreesPerUnit;
    return {{"columns", qint64(columns)},
            {"rows", qint64(rows)},
            {"transform", transform},
            {"crs", crsWithHeights(georeference)},
            {"isDegrees", georeference.isDegrees},
            {"radius", georeference.equatorialRadiusMetres},
            {"flattening", georeference.flattening}};
}

} // namespace tellurion
