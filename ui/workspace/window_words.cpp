#include "ui/workspace/window_words.h"

#include "core/base/mentions.h"
#include "core/io/reading/loaded_file.h"
#include "core/settings/settings.h"

namespace tellurion {

QString inWindowWords(QString message)
{
    message.remove("; ⟦strict⟧ makes this an error");
    return spelled(message, [](Mention named) {
        if (named.isOfSetting())
            return QString("the setting “%1”").arg(settingSpec(named.name).label);
        if (fileOptions().contains(QString(named.name).replace('_', '-')))
            return QString("“Correct how it is read” in the Layers dock");
        return "“" + named.name.replace('_', ' ') + "”";
    });
}

} // namespace tellurion
