#include "host/frontends/workbench/bench.hpp"

#include <chrono>
#include <cstdlib>

#include <fmt/format.h>
#include <thread>

#include "core/diagnostics/render.hpp"
#include "core/io/file.hpp"
#include "host/frontends/testing/test_game.hpp"
#include "host/storage/backup.hpp"

namespace pbml::workbench {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kFileOfTests = "played.pbml";

fs::path folderIn(const fs::path& scratch, const fs::path& world) {
  // The page takes its title from the folder.
  return scratch / "game" / fs::weakly_canonical(world / kPhasesFileName).parent_path().filename();
}

}  // namespace

std::string textOf(std::span<const Diagnostic> diagnostics, const SourceSet& sources) {
  constexpr size_t kMostShown = 20;
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.first(std::min(diagnostics.size(), kMostShown)))
    text += renderText(diagnostic, sources);
  return text;
}

Bench::Scratch::Scratch() {
  std::string name = (fs::temp_directory_path() / "pbml-bench-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw FileError("create", name, {errno, std::generic_category()});
  path = name;
}

Bench::Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Bench::Bench(Trial trial) : trial_(std::move(trial)) {
  Build first = build(loadWorld(trial_.world, trial_.load));
  for (const auto& table : first.rulebook.files.tables) tables_.push_back(table.first);
  stamps_ = stampFiles();
  compilation_ = std::move(first.compilation);
  rulebook_ = std::move(first.rulebook);
  verdict_.diagnostics = textOf(compilation_.diagnostics, compilation_.sources);
  const fs::path folder = folderIn(scratch_.path, trial_.world);
  storage::StoredGame::create(folder, rulebook_, trial_.entrants, trial_.seed, trial_.settings);
  // The game keeps them now, and the designer may change who is a bot.
  trial_.settings.strategies.clear();
  game_ = std::make_unique<storage::StoredGame>(folder, trial_.settings);
  game_->history().adopt(game_->entry().rules, rulebook_.rules);
}

Bench::Build Bench::build(WorldFiles files) const {
  using Failure = storage::RulesFailure;
  Compilation compilation = compile(files);
  if (!compilation.program) {
    std::erase_if(compilation.diagnostics,
                  [](const Diagnostic& each) { return severity(each.code) != Severity::Error; });
    throw Failure(Failure::Stage::Compiling, compilation.diagnostics, compilation.sources);
  }
  try {
    auto rules = std::make_shared<const host::Rules>(compilation.program, trial_.settings.rules);
    files.options = rules->image().optionValues();
    return {std::move(compilation), {std::move(files), std::move(rules)}};
  } catch (const vm::Fault& fault) {
    throw Failure(Failure::Stage::Running, {fault.diagnostic()}, compilation.sources);
  }
}

std::vector<storage::FileStamp> Bench::stampFiles() const {
  std::vector<std::string> paths = tables_;
  paths.insert(paths.end(),
               {std::string(kPhasesFileName), std::string(kGuideFileName), std::string(kPictureFileName), "."});
  try {
    std::ranges::move(listSources(trial_.world), std::back_inserter(paths));
  } catch (const FileError&) {
    return {};
  }
  std::vector<storage::FileStamp> stamps;
  if (trial_.load.phasesFile) stamps.push_back(storage::stampOf(*trial_.load.phasesFile));
  for (const std::string& path : paths) stamps.push_back(storage::stampOf(trial_.world / path));
  return stamps;
}

bool Bench::followFiles() {
  std::vector<storage::FileStamp> stamps = stampFiles();
  if (stamps == stamps_) return false;
  stamps_ = std::move(stamps);
  const auto start = std::chrono::steady_clock::now();
  Verdict verdict{.failed = true, .isOfChange = true};
  try {
    WorldFiles files = loadWorld(trial_.world, trial_.load);
    // Many editors empty a file before they write it, and an empty file is good PbML.
    constexpr std::chrono::milliseconds kTimeToWrite(300);
    if (std::ranges::any_of(files.sources, [](const auto& source) { return source.second.empty(); }))
      std::this_thread::sleep_for(kTimeToWrite);
    if (stampFiles() != stamps_) return false;
    Build next = build(std::move(files));
    const auto contentOf = [](const WorldFiles& each) {
      return std::tie(each.phases, each.sources, each.tables, each.guide, each.picture);
    };
    // An editor's own files come and go in the folder too.
    if (!verdict_.failed && contentOf(next.rulebook.files) == contentOf(rulebook_.files)) return false;
    for (const auto& table : next.rulebook.files.tables) {
      if (std::ranges::find(tables_, table.first) == tables_.end()) tables_.push_back(table.first);
    }
    verdict.difference = replace(next.rulebook, wholePlay(), true);
    verdict.diagnostics = textOf(next.compilation.diagnostics, next.compilation.sources);
    verdict.failed = false;
    compilation_ = std::move(next.compilation);
    rulebook_ = std::move(next.rulebook);
  } catch (const storage::RulesFailure& failure) {
    verdict.diagnostics = textOf(failure.diagnostics(), failure.sources());
  } catch (const std::exception& failure) {
    verdict.diagnostics = failure.what();
  }
  verdict.milliseconds = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  verdict_ = std::move(verdict);
  return true;
}

Play Bench::wholePlay() { return game_->entry().isSame(headOfPlay_) ? play_ : playOf(game_->database()); }

std::optional<Difference> Bench::replace(const storage::Rulebook& rulebook, Play play, bool compares) {
  const fs::path folder = scratch_.path / "next";
  fs::remove_all(folder);
  storage::StoredGame::create(folder, rulebook, trial_.entrants, trial_.seed, trial_.settings);
  storage::StoredGame next(folder, trial_.settings);
  next.history().adopt(next.entry().rules, rulebook.rules);
  {
    const storage::Transaction transaction = next.beginChange();
    for (const host::Entrant& entrant : trial_.entrants) {
      next.database().replaceToken(entrant.name, game_->token(entrant.name));
      const std::string setting = storage::settingOfStrategy(entrant.name);
      if (const std::optional<std::string> strategy = game_->database().setting(setting))
        next.database().setSetting(setting, *strategy);
    }
    reenact(play, next);
    // What is entered for the coming turn stays, too.
    const int64_t turn = next.entry().turnToOrder();
    for (const storage::StoredOrders& sheet :
         compares ? game_->database().pendingOrders(turn) : std::vector<storage::StoredOrders>())
      next.database().addOrders(turn, sheet);
    transaction.commit();
  }
  std::optional<Difference> difference = compares ? firstDifference(*game_, next) : std::nullopt;
  storage::overwrite(game_->folder(), next.database());
  game_->database().reopenIfReplaced();
  headOfPlay_ = next.entry();
  game_->history().adopt(headOfPlay_.rules, rulebook.rules);
  play_ = std::move(play);
  return difference;
}

void Bench::branchAfter(int64_t entry) {
  Play whole = wholePlay();
  Play kept = playOf(game_->database());
  std::erase_if(kept, [&](const Act& act) { return act.entry.id > entry; });
  replace(rulebook_, std::move(kept), false);
  branches_.push_back(std::move(whole));
  verdict_.isOfChange = false;
}

void Bench::returnTo(size_t branch) {
  if (branch >= branches_.size()) throw storage::NotFound("there is no such line of play");
  Play left = wholePlay();
  replace(rulebook_, branches_[branch], false);
  branches_[branch] = std::move(left);
  verdict_.isOfChange = false;
}

std::string Bench::faultOfTest(const std::string& code) const {
  WorldFiles files = rulebook_.files;
  std::string& text = files.sources[std::string(kFileOfTests)];
  text += '\n' + code;
  try {
    const Build made = build(std::move(files));
    const Program& program = made.rulebook.rules->program();
    const auto isSaved = [&](const Test& test) {
      return program.sources[program.functions[test.function].span.file].path() == kFileOfTests;
    };
    vm::GameOptions options = trial_.settings.gameOptions(*made.rulebook.rules);
    options.seed = trial_.seed;
    host::Session session(*made.rulebook.rules, options);
    const std::optional<Diagnostic> failure =
        host::runTest(session, *std::find_if(program.tests.rbegin(), program.tests.rend(), isSaved)).failure;
    return failure ? failure->message : "";
  } catch (const storage::RulesFailure& failure) {
    return failure.diagnostics().front().message;
  }
}

fs::path Bench::saveTest(const std::string& code) const {
  fs::path file = trial_.world / kFileOfTests;
  writeFile(file, fs::exists(file) ? readFile(file, kMaxSourceBytes) + '\n' + code : code);
  return file;
}

}  // namespace pbml::workbench
