#include "app/results.h"

#include "app/terminal.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace tellurion {

namespace {

QString figureText(const QJsonValue &value)
{
    if (value.isBool())
        return value.toBool() ? "true" : "false";
    if (!value.isArray())
        return value.isDouble() ? QString::number(value.toDouble(), 'g', 10)
                                : value.toString("null");
    QStringList parts;
    for (const QJsonValue &part : value.toArray())
        parts << figureText(part);
    return parts.join(", ");
}

} // namespace

void printReport(const Invocation &invocation, const Report &report)
{
    if (invocation.has("json"))
        return print(QJsonDocument(toJsonObject(report)));
    QList<QStringList> rows;
    for (const auto &[key, value] : report)
        rows.append({key, figureText(value)});
    printTable(rows);
}

QByteArray numbersAsCsv(const Report &report)
{
    QByteArrayList keys;
    QByteArrayList values;
    for (const auto &[key, value] : report) {
        if (value.isString())
            continue;
        keys << key.toUtf8();
        values << (value.isNull() ? "" : QByteArray::number(value.toVariant().toDouble(), 'g', 12));
    }
    return keys.join(',') + '\n' + values.join(',') + '\n';
}

} // namespace tellurion
