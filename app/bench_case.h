#pragma once

#include "app/command.h"

#include <QElapsedTimer>
#include <QJsonObject>

#include <algorithm>
#include <concepts>

namespace tellurion {

class Device;
struct Scene;

/// One case of `tellurion bench`. app/bench/NAME.cpp defines `BenchCase NAMEBench()`.
struct BenchCase {
    QString name;
    QString summary;
    std::vector<Flag> flags = {}; ///< added to those of `bench`; cases may share a name
    /// Returns one flat object for each line of results, baselines included. Keys carry their unit,
    /// "frame_ms", and "label" names the line. `bench` prints them as text or JSON.
    std::function<std::vector<QJsonObject>(Invocation &)> run;
};

double secondsOf(const std::invocable auto &work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed()) * 1e-9;
}

inline double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Plays a scene's orbits at its clock's speed, 60 frames a second and 1920×1080, as the window
/// does, and gives the times of the frames. It needs a GL context. Throws Error or Cancelled.
QJsonObject timePlaying(const QString &label, Scene scene, const std::shared_ptr<Device> &device,
                        Invocation &invocation);

/// Runs this program as a child, and gives its "seconds" and "cpu_seconds". Throws Error if it
/// fails.
QJsonObject timeCommand(const QString &label, const QStringList &arguments);

std::vector<BenchCase> allBenchCases();

} // namespace tellurion
