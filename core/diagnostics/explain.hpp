#pragma once

#include <string>

#include "core/diagnostics/codes.hpp"

namespace pbml {

/// The diagnostic's name and summary, then its text from explanations/, with a wrong and a right example.
std::string explain(Code code);

}  // namespace pbml
