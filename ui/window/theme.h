#pragma once

namespace tellurion {

enum class Theme { Dark, Light };

/// The one that the user last chose.
Theme storedTheme();
/// Styles the whole application, and remembers the choice.
void applyTheme(Theme theme);

} // namespace tellurion
