#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/base/error.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace tellurion {
namespace {

std::vector<BenchCase> chosenCases(const Invocation &invocation)
{
    std::vector<BenchCase> all = allBenchCases();
    QStringList names;
    for (const BenchCase &benchCase : all)
        names << benchCase.name;
    std::vector<BenchCase> chosen;
    for (const QString &operand : invocation.operands()) {
        if (!names.contains(operand)) {
            throw UsageError(QString("there is no benchmark \"%1\". Choose from: %2.")
                                 .arg(operand, names.join(", ")));
        }
        chosen.push_back(all[names.indexOf(operand)]);
    }
    return chosen.empty() ? all : chosen;
}

void printResult(const QString &caseName, QJsonObject result)
{
    print(caseName + ": " + result.take("label").toString());
    QList<QStringList> rows;
    for (auto entry = result.begin(); entry != result.end(); ++entry) {
        const double number = entry->toDouble();
        const bool isCount = number == std::floor(number) && number < 1e9;
        rows.append({"", entry.key(),
                     entry->isDouble() ? QString::number(number, 'g', isCount ? 10 : 4)
                                       : entry->toVariant().toString()});
    }
    printTable(rows);
}

void runBenchmarks(Invocation &invocation)
{
    QJsonArray json;
    for (const BenchCase &benchCase : chosenCases(invocation)) {
        for (QJsonObject result : benchCase.run(invocation)) {
            if (!invocation.has("json"))
                printResult(benchCase.name, result);
            result.insert("case", benchCase.name);
            json.append(result);
        }
    }
    if (invocation.has("json"))
        print(QJsonDocument(json));
}

} // namespace

Command benchCommand()
{
    Command command{.name = "bench",
                    .arguments = "[CASE...] [--json]",
                    .summary = "Measure speed beside a baseline. Cases:",
                    .flags = {{{"json"}, "", "Write JSON."}},
                    .runsKernels = true,
                    .needsGl = true,
                    .run = runBenchmarks};
    QStringList names;
    QStringList flagNames;
    for (const BenchCase &benchCase : allBenchCases()) {
        names << benchCase.name;
        for (const Flag &flag : benchCase.flags) {
            if (!flagNames.contains(flag.names.front()))
                command.flags.push_back(flag);
            flagNames << flag.names;
        }
    }
    command.summary += ' ' + names.join(", ") + '.';
    return command;
}

} // namespace tellurion
