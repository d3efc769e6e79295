#pragma once

#include <memory>

#include "cli/common/command.hpp"

namespace pbml::cli {

std::unique_ptr<Command> initCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> testCommand();
std::unique_ptr<Command> auditCommand();
std::unique_ptr<Command> simCommand();
std::unique_ptr<Command> engineCommand();
std::unique_ptr<Command> dapCommand();

// Those for a game in a folder.
std::unique_ptr<Command> newCommand();
std::unique_ptr<Command> submitCommand();
std::unique_ptr<Command> reportCommand();
std::unique_ptr<Command> ordersCommand();
std::unique_ptr<Command> statusCommand();
std::unique_ptr<Command> joinCommand();
std::unique_ptr<Command> dumpCommand();
std::unique_ptr<Command> loadCommand();
std::unique_ptr<Command> undoCommand();
std::unique_ptr<Command> replayCommand();
std::unique_ptr<Command> upgradeCommand();
std::unique_ptr<Command> playCommand();
std::unique_ptr<Command> serveCommand();
std::unique_ptr<Command> whyCommand();
std::unique_ptr<Command> mailCommand();
std::unique_ptr<Command> messageCommand();
std::unique_ptr<Command> seatCommand();
std::unique_ptr<Command> pauseCommand();
std::unique_ptr<Command> resumeCommand();
std::unique_ptr<Command> extendCommand();
std::unique_ptr<Command> configCommand();
std::unique_ptr<Command> backupCommand();
std::unique_ptr<Command> restoreCommand();
std::unique_ptr<Command> pruneCommand();

}  // namespace pbml::cli
