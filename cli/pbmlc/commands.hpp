#pragma once

#include <memory>

#include "cli/common/command.hpp"

namespace pbml::cli {

std::unique_ptr<Command> buildCommand();
std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> disasmCommand();
std::unique_ptr<Command> docCommand();
std::unique_ptr<Command> graphCommand();
std::unique_ptr<Command> explainCommand();
std::unique_ptr<Command> fmtCommand();
std::unique_ptr<Command> lspCommand();

}  // namespace pbml::cli
