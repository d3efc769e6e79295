#pragma once

#include <stdexcept>
#include <utility>
#include <vector>

#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

// After any of these, the stored game is as it was before the operation.

namespace pbml::storage {

/// The database is missing, damaged, newer, locked, or cannot be written. The message names it.
class StorageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The file itself is at fault: it is damaged, or from a newer release.
class UnreadableDatabase : public StorageError {
 public:
  using StorageError::StorageError;
};

/// What was asked does not fit the game: a wrong token, orders for another turn, a correction with a mistake in it.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The game, or the player's stored orders, are no longer as the sender of a sheet saw them.
class Outdated : public Refusal {
 public:
  using Refusal::Refusal;
};

/// A player has sent more than their share.
class TooOften : public Refusal {
 public:
  using Refusal::Refusal;
};

/// The game has no such player or turn.
class NotFound : public Refusal {
 public:
  using Refusal::Refusal;
};

/// The stored rules do not compile, or have met a run-time error. For the host's eyes alone.
class RulesFailure : public std::runtime_error {
 public:
  enum class Stage : uint8_t { Compiling, Running };

  RulesFailure(Stage stage, std::vector<Diagnostic> diagnostics, SourceSet sources)
      : std::runtime_error(stage == Stage::Compiling ? "the game's rules do not compile with this release"
                                                     : "the rules met a run-time error, and nothing was saved"),
        stage_(stage),
        diagnostics_(std::move(diagnostics)),
        sources_(std::move(sources)) {}

  Stage stage() const { return stage_; }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const SourceSet& sources() const { return sources_; }

 private:
  Stage stage_;
  std::vector<Diagnostic> diagnostics_;
  SourceSet sources_;
};

}  // namespace pbml::storage
