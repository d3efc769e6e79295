#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "host/frontends/workbench/difference.hpp"
#include "host/frontends/workbench/play.hpp"

namespace pbml::workbench {

struct Trial {
  std::filesystem::path world;
  LoadOptions load;
  std::vector<host::Entrant> entrants;
  vm::Seed seed;
  storage::PlaySettings settings;
};

/// What the latest change of the world's files has led to.
struct Verdict {
  /// The errors, with their source, for which the last good game stays. Otherwise the warnings.
  std::string diagnostics = {};
  bool failed = false;
  bool isOfChange = false;
  std::optional<Difference> difference = {};
  int64_t milliseconds = 0;
};

/// A trial game that follows its world's files. It is a stored game in a folder that lasts as long as this, so that the
/// players' page serves it like any other. It is for one thread at a time.
class Bench {
 public:
  /// Throws `FileError`, `vm::BadOption` and `storage::RulesFailure`.
  explicit Bench(Trial trial);

  storage::StoredGame& game() { return *game_; }
  const Trial& trial() const { return trial_; }
  const Compilation& compilation() const { return compilation_; }
  const Verdict& verdict() const { return verdict_; }
  /// The lines of play that were left by branching.
  const std::vector<Play>& branches() const { return branches_; }

  /// Plays the game again if the files have changed, and says whether they have.
  bool followFiles();
  /// Goes back to just after that entry.
  void branchAfter(int64_t entry);
  void returnTo(size_t branch);
  /// Why the test would fail among the world's, or empty.
  std::string faultOfTest(const std::string& code) const;
  /// Gives the file that it went into.
  std::filesystem::path saveTest(const std::string& code) const;

 private:
  /// Removes itself.
  struct Scratch {
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::filesystem::path path;
  };
  struct Build {
    Compilation compilation;
    storage::Rulebook rulebook;
  };

  Build build(WorldFiles files) const;
  std::vector<storage::FileStamp> stampFiles() const;
  /// The game's play, and whatever the present rules have cut off it.
  Play wholePlay();
  /// Leaves the game as it is if that throws.
  std::optional<Difference> replace(const storage::Rulebook& rulebook, Play play, bool compares);

  Trial trial_;
  Scratch scratch_;
  std::vector<std::string> tables_;
  std::vector<storage::FileStamp> stamps_;
  Compilation compilation_;
  storage::Rulebook rulebook_;
  std::unique_ptr<storage::StoredGame> game_;
  /// What the game was last made from, and the entry at which that left it.
  Play play_;
  storage::Entry headOfPlay_;
  std::vector<Play> branches_;
  Verdict verdict_;
};

/// As the terminal would show them.
std::string textOf(std::span<const Diagnostic> diagnostics, const SourceSet& sources);

}  // namespace pbml::workbench
