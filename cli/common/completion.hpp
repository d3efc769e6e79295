#pragma once

#include <string>
#include <string_view>

#include "cli/common/application.hpp"

namespace pbml::cli {

/// A script that makes `bash` or `zsh` complete the program's commands, options and their values.
/// Throws `UsageError` for any other shell.
std::string completionScript(const Application& application, std::string_view shell);

}  // namespace pbml::cli
