#pragma once

namespace tellurion {

/// On a machine with no font, where labels would be blank, takes the one that the wheel brings.
/// Call once there is an application and a Host.
void provideFont();

} // namespace tellurion
