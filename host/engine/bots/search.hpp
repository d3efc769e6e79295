#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/bots/playout.hpp"
#include "vm/threads.hpp"

namespace pbml::host {

/// A run-time error that a playout met, and the orders that led to it.
struct PlayoutError {
  Diagnostic diagnostic;
  std::vector<std::string> story;
};

/// A Monte Carlo tree search. Playouts run in batches that only read the tree, and are then added to it in order, so
/// the result does not depend on the number of threads.
class Search {
 public:
  Search(const Vocabulary& vocabulary, int jobs);

  /// With 0 playouts, it plays until their effort is about a second's worth.
  SearchTree run(const SearchRoot& root, int64_t playouts, uint64_t seed);
  /// The first of any run.
  const std::optional<PlayoutError>& error() const { return error_; }

 private:
  vm::Threads threads_;
  /// By thread.
  std::deque<Playout> playouts_;
  std::vector<PlayoutResult> results_;
  std::optional<PlayoutError> error_;
};

}  // namespace pbml::host
