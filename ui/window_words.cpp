#include "ui/window_words.h"

#include "core/scene/settings.h"

#include <QRegularExpression>

namespace tellurion {

QString inWindowWords(QString message)
{
    static const QList<std::pair<QRegularExpression, QString>> controls{
        {QRegularExpression(R"((?<![\w-])--(z-unit|cell-size|nodata|crs)\b)"),
         "“Correct how it is read” in the Layers dock"},
        {QRegularExpression(R"(; --strict makes this an error)"), ""},
        {QRegularExpression(R"((?<![\w-])--keep-duplicates\b)"), "the setting “Keep duplicates”"},
        {QRegularExpression(R"((?<![\w-])--with\b)"), "“To”"},
        {QRegularExpression(R"((?<![\w-])--follow-links\b)"),
         "tellurion --follow-links, at the start,"},
        {QRegularExpression("`tellurion devices`"), "The Devices dock"}};
    for (const auto &[flag, control] : controls)
        message.replace(flag, control);
    for (const SettingSpec &spec : settingSpecs()) {
        // Only as a word of its own: a file may be called terrain.drape.tif.
        if (message.contains(spec.key))
            message.replace(QRegularExpression(R"((?<![^\s(]))"
                                               + QRegularExpression::escape(spec.key)
                                               + R"((?=[\s=,]|\.?$))"),
                            QString("the setting “%1”").arg(spec.label));
    }
    return message;
}

} // namespace tellurion
