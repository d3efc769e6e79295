#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/common/command.hpp"

namespace pbml::cli {

using CommandFactory = std::unique_ptr<Command> (*)();

/// A program, with its commands in the order its help lists them.
struct Application {
  Application(std::string programName, std::string programSummary, const std::vector<CommandFactory>& factories);

  std::string name;
  std::string summary;
  std::vector<std::unique_ptr<Command>> commands;
};

/// The whole of `main`: runs the chosen command, and turns whatever it throws into a message and an exit status.
int runApplication(const Application& application, int argc, const char* const* argv);

}  // namespace pbml::cli
