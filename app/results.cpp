#include "app/results.h"

#include "app/terminal.h"

#include <QJsonDocument>

namespace tellurion {

void printReport(const Invocation &invocation, const Report &report)
{
    if (invocation.has("json"))
        return print(QJsonDocument(toJsonObject(report)));
    QList<QStringList> rows;
    for (const auto &[key, value] : report)
        rows.append({key, value.isDouble() ? QString::number(value.toDouble(), 'g', 10)
                                           : value.toString("null")});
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
        values << (value.isNull() ? "" : QByteArray::number(value.toDouble(), 'g', 12));
    }
    return keys.join(',') + '\n' + values.join(',') + '\n';
}

} // namespace tellurion
