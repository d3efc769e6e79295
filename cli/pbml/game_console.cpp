#include "cli/pbml/game_console.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/common/console.hpp"
#include "host/frontends/inspect/profile_text.hpp"

namespace pbml::cli {
namespace {

constexpr std::chrono::milliseconds kStatusInterval{500};

}  // namespace

GameConsole::GameConsole(const PlayOptions& options, const Program& program)
    : program_(program), options_(options.gameOptions()) {
  if (const std::optional<host::TraceTopics> topics = options.traceTopics())
    tracer_.emplace(*topics, writeMessage, options.traceFilter(program));
}

vm::GameOptions GameConsole::gameOptions(const vm::Seed& seed) {
  vm::GameOptions options = options_;
  options.seed = seed;
  options.console = this;
  options.observer = tracer_ ? &*tracer_ : nullptr;
  return options;
}

void GameConsole::watch(const vm::Game& game) {
  game_ = &game;
  if (tracer_) tracer_->watch(game);
}

void GameConsole::showRounds() {
  if (isTerminal(Stream::Error)) nextStatus_ = std::chrono::steady_clock::now() + kStatusInterval;
}

void GameConsole::finish() const {
  if (nextStatus_) showStatusLine("");
  if (options_.profile) writeMessage(host::profileAsText(game_->profile(), program_));
}

void GameConsole::print(std::string_view text) {
  if (held_ != nullptr) {
    held_->append(text);
  } else {
    writeOutput(text);
  }
}

void GameConsole::warn(const Diagnostic& warning) { writeDiagnostics({&warning, 1}, program_.sources); }

void GameConsole::roundBegins() {
  if (!nextStatus_ || std::chrono::steady_clock::now() < *nextStatus_) return;
  nextStatus_ = std::chrono::steady_clock::now() + kStatusInterval;
  const vm::Progress& progress = game_->progress();
  if (progress.step == kNone) return;
  showStatusLine(fmt::format("turn {}, {}, round {}", progress.turn,
                             program_.phases[program_.steps[progress.step].phase].name, progress.round));
}

void writeOrderErrors(std::span<const host::OrderError> errors, const Program& program) {
  // One fault in the rules may be met by thousands of orders.
  std::set<Span> shown;
  for (const host::OrderError& error : errors) {
    if (!shown.insert(error.diagnostic.span).second) continue;
    Diagnostic diagnostic = error.diagnostic;
    diagnostic.notes.push_back(
        {{}, fmt::format("this rejected only line {} of {}'s orders; the turn went on", error.line, error.player)});
    writeDiagnostics({&diagnostic, 1}, program.sources);
  }
}

}  // namespace pbml::cli
