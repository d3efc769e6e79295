#pragma once

#include <memory>

#include "cli/common/command.hpp"

namespace pbml::cli {

std::unique_ptr<Command> initCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> testCommand();
std::unique_ptr<Command> simCommand();

}  // namespace pbml::cli
