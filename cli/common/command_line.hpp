#pragma once

#include <string>
#include <vector>

#include "cli/common/application.hpp"

namespace pbml::cli {

/// Finds the command that `arguments` name and fills in its options, or throws `UsageError`.
/// Null if they only asked about the program, as `--help` does; the answer has then been written.
Command* parseCommandLine(const Application& application, const std::vector<std::string>& arguments);

}  // namespace pbml::cli
