#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "cli/pbml/play_options.hpp"
#include "host/engine/session/session.hpp"
#include "host/frontends/inspect/tracer.hpp"

namespace pbml::cli {

/// Ties a game to the terminal: its output, warnings, trace, profile and progress. It must outlive the game.
class GameConsole : public vm::Console {
 public:
  GameConsole(const PlayOptions& options, const Program& program);

  vm::GameOptions gameOptions(const vm::Seed& seed);
  /// Before the game runs any code.
  void watch(const vm::Game& game);
  /// Says on a terminal where a long turn has got to. For runs that have no progress bar.
  void showRounds();
  /// Keeps what the game prints in that text, instead of writing it.
  void holdOutput(std::string& held) { held_ = &held; }
  /// Clears the status line, and writes the profile if it is asked for.
  void finish() const;

  void print(std::string_view text) override;
  void warn(const Diagnostic& warning) override;
  void roundBegins() override;

 private:
  const Program& program_;
  vm::GameOptions options_;
  std::optional<host::Tracer> tracer_;
  const vm::Game* game_ = nullptr;
  std::string* held_ = nullptr;
  /// Nothing unless rounds are shown.
  std::optional<std::chrono::steady_clock::time_point> nextStatus_;
};

/// Writes the run-time errors that rejected orders to standard error.
void writeOrderErrors(std::span<const host::OrderError> errors, const Program& program);

}  // namespace pbml::cli
