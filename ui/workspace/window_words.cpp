#include "ui/workspace/window_words.h"

#include "core/base/mentions.h"
#include "core/io/reading/loaded_file.h"
#include "core/settings/settings.h"
#include "operations/operation.h"

namespace tellurion {

QString inWindowWords(QString message, const Operation *operation)
{
    message.remove("; ⟦strict⟧ makes this an error");
    return spelled(message, [&](Mention named) {
        if (const Parameter *parameter = operation ? operation->parameter(named.name) : nullptr)
            return QString("“%1”").arg(parameter->label);
        if (named.name == "keep_duplicates")
            named.name = "orbits.keep_duplicates";
        if (named.isOfSetting())
            return QString("the setting “%1”").arg(settingSpec(named.name).label);
        if (fileOptions().contains(QString(named.name).replace('_', '-')))
            return QString("“Correct how it is read” in the Layers dock");
        if (named.name == "follow_links")
            return QString("the option follow-links, at the start,");
        return "“" + named.name.replace('_', ' ') + "”";
    });
}

} // namespace tellurion
