#pragma once

#include <string>
#include <string_view>

namespace pbml {

/// The name in code for a title in a table: `Code of Laws` gives `CodeOfLaws`, and `King's guard` gives `KingsGuard`.
/// Empty if the title has no letters, or would begin with a digit.
std::string nameFromWords(std::string_view title);

}  // namespace pbml
