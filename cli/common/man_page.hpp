#pragma once

#include <string>

#include "cli/common/application.hpp"

namespace pbml::cli {

/// The program's manual page, in the language of man(7).
std::string manPage(const Application& application);

}  // namespace pbml::cli
