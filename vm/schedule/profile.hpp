#pragma once

#include <chrono>
#include <map>
#include <utility>

#include "core/program/ids.hpp"
#include "core/source/span.hpp"

namespace pbml::vm {

/// Where a game's time has gone.
struct Profile {
  struct Row {
    std::chrono::nanoseconds time{};
    int64_t runs = 0;
    /// The assignment or `new` that keeps this code on one thread, if there is one.
    Span keptInOrderBy;
  };

  /// By step (`kNone` for set-up) and the actor's function. The function `kNone` stands for commits, with the derived
  /// states that they update.
  std::map<std::pair<StepId, FunctionId>, Row> rows;
};

}  // namespace pbml::vm
