#include "app/invocation.h"
#include "backends/device_probe.h"
#include "core/base/error.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>

namespace tellurion {
namespace {

std::vector<ProbedDevice> probeAll(Invocation &invocation)
{
    QString whyNoGl;
    try {
        invocation.glContext();
    } catch (const Error &error) {
        whyNoGl = error.message();
    }
    std::vector<ProbedDevice> devices;
    for (const DeviceInfo &info : listDevices())
        devices.push_back(whyNoGl.isEmpty() ? probeDevice(info) : ProbedDevice{info, {}, whyNoGl});
    return devices;
}

void showDevices(Invocation &invocation)
{
    QJsonArray json;
    QList<QStringList> rows{{"ID", "NAME", "MEMORY", "FP64", "TRANSFER", "REASON"}};
    for (const ProbedDevice &device : probeAll(invocation)) {
        const DeviceInfo &info = device.info;
        QJsonObject entry = jsonOf(info);
        entry["transfer"] = device.transfer.isEmpty() ? QJsonValue() : device.transfer;
        entry["reason"] = device.reason();
        json.append(entry);
        if (info.isUsable) {
            rows.append({info.id, info.name,
                         QLocale::c().formattedDataSize(qint64(info.memoryBytes), 1),
                         info.hasFp64 ? "yes" : "no", device.transfer, device.reason()});
        } else {
            rows.append({info.id, info.name, "-", "-", "unusable", device.reason()});
        }
    }
    if (invocation.has("json"))
        print(QJsonDocument(json));
    else
        printTable(rows);
}

} // namespace

Command devicesCommand()
{
    return {.name = "devices",
            .arguments = "[--json]",
            .summary = "Test every device, and show how it reaches OpenGL or why it cannot run.",
            .flags = {{{"json"}, "", "Write JSON."}},
            .needsGl = true,
            .run = showDevices};
}

} // namespace tellurion
