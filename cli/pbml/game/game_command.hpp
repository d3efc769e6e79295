#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "cli/pbml/game_console.hpp"
#include "cli/pbml/play_options.hpp"
#include "host/storage/stored_game.hpp"

namespace pbml::cli {

/// Runs `work`, and turns the failures of a stored game into messages and exit statuses.
ExitStatus guardGame(const std::function<ExitStatus()>& work);

/// A command whose first argument is a game's folder.
class GameCommand : public Command {
 public:
  /// With `takesWorld`, the folder may also be a world's.
  GameCommand(std::string name, std::string summary, bool takesWorld = false);

  ExitStatus run() final;

 protected:
  virtual ExitStatus runOnGame() = 0;

  /// Whether the folder is a world's. Otherwise it refuses the flags of a trial.
  bool isWorld(bool hasTrialFlags) const;
  /// `--turn N`.
  void addTurnOption(std::optional<int64_t>& turn);
  /// `--jobs` and the limits, for a command that runs the rules. Call it last, so that they end the help.
  void addPlayOptions() { play_.addTo(*this); }
  void addWorldOptions(std::string help) { play_.addWorldOptionsTo(*this, std::move(help)); }

  void addStrategies(std::string help) { play_.addStrategiesTo(*this, std::move(help)); }
  /// That which `--strategy` gives this player, if they were a bot.
  std::optional<host::Strategy> strategyOf(const std::string& player) const;
  const std::filesystem::path& folder() const { return folder_; }
  const PlayOptions& play() const { return play_; }
  /// For games whose output and warnings are not shown.
  storage::PlaySettings quietly() const;

 private:
  std::filesystem::path folder_;
  PlayOptions play_;
};

/// Gives a console to each game that a `StoredGame` puts in memory. It must outlive that.
class GameConsoles {
 public:
  explicit GameConsoles(const PlayOptions& play) : play_(play) {}

  storage::PlaySettings settings();
  void showRounds() { showsRounds_ = true; }
  /// Of the latest game, which must still be in memory.
  GameConsole& latest() { return consoles_.back(); }

 private:
  const PlayOptions& play_;
  std::deque<GameConsole> consoles_;
  bool showsRounds_ = false;
};

/// `--world` and `--phases-file`.
class WorldOptions {
 public:
  Option& addTo(Command& command, std::string help);
  /// Writes the compiler's errors and warnings to standard error.
  /// An option that no flag sets keeps its value in `kept`, if it is there.
  storage::Rulebook compile(const PlayOptions& play, const WorldFiles* kept = nullptr) const;
  bool namesWorld() const { return !world_.empty(); }

 private:
  std::filesystem::path world_;
  std::optional<std::filesystem::path> phasesFile_;
};

/// `StoredGame::publish`. If it fails, the message says that `done` stands all the same.
void publishAfter(storage::StoredGame& game, const std::string& done, std::optional<int64_t> turn = {});

/// Throws `UsageError` unless it is an e-mail address.
void requireAddress(const std::string& text);

}  // namespace pbml::cli
