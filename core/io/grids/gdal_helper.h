#pragma once

#include <QJsonObject>

#include <mutex>

namespace tellurion {

class Task;
struct Georeference;

/// The tellurion-gdal child process, started on first use. GDAL lives there so that its libraries
/// are optional, its crashes stay out of the program, and the kernel can deny it the network.
/// app/gdal_helper/requests.h describes the requests. Safe from any thread.
class GdalHelper {
public:
    struct Reply {
        QJsonObject fields;
        QByteArray payload;
    };

    /// Without the system's GDAL, rasters and vectors have one each, from two Python packages.
    enum class Purpose { Rasters, Vectors };

    explicit GdalHelper(Purpose purpose = Purpose::Rasters) : m_purpose(purpose) {}
    GdalHelper(const GdalHelper &) = delete;
    GdalHelper &operator=(const GdalHelper &) = delete;
    ~GdalHelper();

    /// False if the program or GDAL's libraries are not installed.
    bool isAvailable();
    /// The sentence that says what to install.
    static QString installAdvice();

    /// Throws Error, starting with `subject`, or Cancelled if `task` is cancelled meanwhile.
    Reply call(const QString &subject, const QJsonObject &request, const Task *task = nullptr,
               QByteArrayView payload = {});

private:
    bool start();
    void stop();
    bool send(QByteArrayView bytes) const;
    bool receive(char *bytes, std::size_t count, const Task *task) const;
    bool receiveReply(Reply &reply, const Task *task) const;

    Purpose m_purpose;
    std::mutex m_mutex;
    int m_socket = -1;
    int m_processId = -1;
};

/// The "grid" object of a request.
QJsonObject gridRequest(std::int64_t columns, std::int64_t rows, const Georeference &georeference);

} // namespace tellurion
