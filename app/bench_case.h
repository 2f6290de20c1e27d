#pragma once

#include "app/command.h"

#include <QJsonObject>

namespace tellurion {

/// One case of `tellurion bench`. app/bench/NAME.cpp defines `BenchCase NAMEBench()`.
struct BenchCase {
    QString name;
    QString summary;
    std::vector<Flag> flags = {}; ///< added to those of `bench`; cases may share a name
    /// Returns one flat object for each line of results, baselines included. Keys carry their unit,
    /// "frame_ms", and "label" names the line. `bench` prints them as text or JSON.
    std::function<std::vector<QJsonObject>(Invocation &)> run;
};

/// Runs this program as a child, and gives its "seconds" and "cpu_seconds". Throws Error if it
/// fails.
QJsonObject timeCommand(const QString &label, const QStringList &arguments);

std::vector<BenchCase> allBenchCases();

} // namespace tellurion
