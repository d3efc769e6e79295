#pragma once

#include <memory>

#include "cli/common/command.hpp"

namespace pbml::cli {

std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> explainCommand();
std::unique_ptr<Command> fmtCommand();

}  // namespace pbml::cli
