#include "app/invocation.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

void listSettings(Invocation &invocation)
{
    QJsonArray json;
    QStringList paragraphs;
    for (const SettingSpec &spec : settingSpecs()) {
        json.append(QJsonObject{{"key", spec.key},
                                {"unit", spec.unit},
                                {"range", spec.rangeText()},
                                {"default", spec.defaultValue},
                                {"help", spec.help}});
        const QString accepted = (spec.rangeText() + ' ' + spec.unit).trimmed();
        paragraphs << QString("%1 = %2  (%3)\n    %4")
                          .arg(spec.key, spec.defaultValue, accepted, spec.help);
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
