#pragma once

/// What `tellurion measure` does for each of its main flags.
namespace tellurion {

class Invocation;

void measurePoint(Invocation &invocation);
void measureProfile(Invocation &invocation);
void measureDifferences(Invocation &invocation);
void measureViewshed(Invocation &invocation);
void measureSunHours(Invocation &invocation);

} // namespace tellurion
