#pragma once

#include <string>
#include <string_view>

namespace pbml {

/// Gives the same text however the code is laid out, also within a string's braces. A saved game knows a `when` member
/// or an effect by it.
std::string withoutLayout(std::string_view code);

}  // namespace pbml
