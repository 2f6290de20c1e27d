#include "app/invocation.h"
#include "operations/operation.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

void listSettings(Invocation &invocation)
{
    QJsonArray json;
    QStringList paragraphs;
    for (const auto &[key, spec] : assignableKeys()) {
        json << toJsonObject(reportOf(key, *spec));
        paragraphs << QString("%1 = %2  (%3)\n    %4")
                          .arg(key, spec->defaultValue.isEmpty() ? "auto" : spec->defaultValue,
                               (spec->rangeText() + ' ' + spec->unit).trimmed(), spec->help);
    }
    if (invocation.has("json"))
        print(QJsonDocument(json));
    else
        print(paragraphs.join('\n'));
}

} // namespace

Command settingsCommand()
{
    return {.name = "settings",
            .arguments = "[--json]",
            .summary = "List every setting, with its unit, range, default and help.",
            .flags = {{{"json"}, "", "Write JSON."}},
            .run = listSettings};
}

} // namespace tellurion
