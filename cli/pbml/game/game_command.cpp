#include "cli/pbml/game/game_command.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include "cli/common/console.hpp"
#include "cli/pbml/load_program.hpp"
#include "cli/pbml/shell_word.hpp"
#include "core/io/file.hpp"
#include "host/frontends/mail/addresses.hpp"

namespace pbml::cli {

ExitStatus guardGame(const std::function<ExitStatus()>& work) {
  try {
    return work();
  } catch (const storage::StorageError& error) {
    throw UsageError(error.what());
  } catch (const storage::NotFound& error) {
    throw UsageError(error.what());
  } catch (const storage::Refusal& error) {
    throw CommandError(ExitStatus::BadInput, error.what());
  } catch (const storage::RulesFailure& failure) {
    writeDiagnostics(failure.diagnostics(), failure.sources());
    const bool running = failure.stage() == storage::RulesFailure::Stage::Running;
    throw CommandError(running ? ExitStatus::RuntimeError : ExitStatus::BadInput, failure.what());
  } catch (const vm::Fault& fault) {
    throw CommandError(ExitStatus::RuntimeError, fault.what());
  }
}

GameCommand::GameCommand(std::string name, std::string summary, bool takesWorld)
    : Command(std::move(name), std::move(summary)) {
  argument(takesWorld ? "PATH" : "GAME", takesWorld ? "A game's folder, or for a trial a world's" : "The game's folder",
           folder_)
      .required();
}

bool GameCommand::isWorld(bool hasTrialFlags) const {
  const storage::GameFolder place(folder_);
  std::error_code ignored;
  if (!place.holdsGame() && (hasTrialFlags || std::filesystem::exists(folder_ / kPhasesFileName, ignored))) return true;
  place.requireGame();
  if (hasTrialFlags || play_.setsWorldOptions())
    throw UsageError(folder_.string() + " is a game, which has its own players, seed, options and orders");
  return false;
}

ExitStatus GameCommand::run() {
  return guardGame([this] { return runOnGame(); });
}

void GameCommand::addTurnOption(std::optional<int64_t>& turn) {
  option("--turn", "N", "An earlier turn (default: the latest)", turn).atLeast(0);
}

std::optional<host::Strategy> GameCommand::strategyOf(const std::string& player) const {
  const host::Strategies strategies = play_.strategiesOf(std::array{host::Entrant{player, true}});
  return strategies.empty() ? std::nullopt : std::optional(strategies.begin()->second);
}

storage::PlaySettings GameCommand::quietly() const {
  return {play_.rulesOptions(),
          [options = play_.gameOptions()](const host::Rules& /*rules*/) { return options; },
          {},
          play_.gameOptions().jobs};
}

storage::PlaySettings GameConsoles::settings() {
  return {play_.rulesOptions(),
          [this](const host::Rules& rules) { return consoles_.emplace_back(play_, rules.program()).gameOptions({}); },
          [this](const vm::Game& game) {
            latest().watch(game);
            if (showsRounds_) latest().showRounds();
          },
          play_.gameOptions().jobs, play_.strategyWishes()};
}

Option& WorldOptions::addTo(Command& command, std::string help) {
  Option& world = command.option("--world", "WORLD", std::move(help), world_);
  command.option("--phases-file", "FILE", "Use this in place of the world's 0.phases", phasesFile_);
  return world;
}

storage::Rulebook WorldOptions::compile(const PlayOptions& play, const WorldFiles* kept) const {
  CompiledWorld world = kept == nullptr || namesWorld() ? compileWorld(world_, phasesFile_) : compileWorld(*kept);
  const host::RulesOptions given = play.rulesOptions();
  host::RulesOptions options = given;
  for (const pbml::Option& option : world.program->options) {
    if (kept != nullptr && kept->options.contains(option.name))
      options.values.emplace(option.name, kept->options.at(option.name));
  }
  try {
    auto rules = std::make_shared<const host::Rules>(world.program, options);
    world.files.options = rules->image().optionValues();
    return {std::move(world.files), std::move(rules)};
  } catch (const vm::BadOption& bad) {
    if (given.values.contains(bad.name) || !options.values.contains(bad.name)) throw UsageError(bad.what());
    throw storage::Refusal(
        fmt::format("{}, which this game has; give it another value with --option {}=VALUE", bad.what(), bad.name));
  } catch (const vm::Fault& fault) {
    throw storage::RulesFailure(storage::RulesFailure::Stage::Running, {fault.diagnostic()}, world.program->sources);
  }
}

void publishAfter(storage::StoredGame& game, const std::string& done, std::optional<int64_t> turn) {
  const auto failure = [&](const std::exception& error) {
    return UsageError(
        fmt::format("{}, but its reports are not all written: {}\nWhen that is mended, write them with: "
                    "pbml report {} --write",
                    done, error.what(), shellWord(game.folder().root().string())));
  };
  try {
    writeWarnings(game.publish(turn));
  } catch (const FileError& error) {
    throw failure(error);
  } catch (const storage::StorageError& error) {
    throw failure(error);
  }
}

void requireAddress(const std::string& text) {
  if (!mail::isAddress(text))
    throw UsageError(fmt::format("`{}` is not one bare address, such as ann@example.org", text));
}

}  // namespace pbml::cli
