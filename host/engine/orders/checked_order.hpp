#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/engine/state/state.hpp"

namespace pbml::host {

/// What a line was understood to mean, so that a page can word it and draw it.
struct Gist {
  struct Part {
    /// The name of the parameter, or empty for the subject.
    std::string parameter;
    std::string label;
    std::optional<int64_t> object = {};
  };

  std::string command;
  /// The subject, unless that is the player, and then each argument or item that was given.
  std::vector<Part> parts = {};
};

/// A line as it is answered before the deadline.
struct CheckedOrder : OrderRecord {
  /// Whether its guard, domains or `preview` body were run. Otherwise only its words were understood.
  bool tried = false;
  std::optional<Gist> gist = {};
};

enum class Checking : uint8_t { Verdicts, VerdictsAndGists };

}  // namespace pbml::host
