#pragma once

namespace tellurion {

/// On a machine without the labels' font, takes the copy that the wheel brings. Call once there is
/// an application and a Host.
void provideFont();

} // namespace tellurion
