#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/common/application.hpp"

namespace pbml::cli {

/// Each a label and its explanation.
using HelpRows = std::vector<std::pair<std::string, std::string>>;

/// The options that stand in place of a command.
HelpRows programOptions();

std::string applicationHelp(const Application& application);
std::string commandHelp(const Application& application, const Command& command);

/// `pbmlc build WORLD --output FILE [OPTIONS]`.
std::string usageLine(const Application& application, const Command& command);
/// `-o, --output FILE`, `--format text|json`.
std::string optionLabel(const Option& option);

}  // namespace pbml::cli
