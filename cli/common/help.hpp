#pragma once

#include <string>

#include "cli/common/application.hpp"

namespace pbml::cli {

std::string applicationHelp(const Application& application);
std::string commandHelp(const Application& application, const Command& command);

/// `pbmlc build WORLD --output FILE [OPTIONS]`.
std::string usageLine(const Application& application, const Command& command);
/// `-o, --output FILE`, `--format text|json`.
std::string optionLabel(const Option& option);

}  // namespace pbml::cli
