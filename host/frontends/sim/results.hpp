#pragma once

#include <span>
#include <string>

#include "host/frontends/sim/tally.hpp"

namespace pbml::sim {

struct Results {
  Plan plan;
  /// `pbml run WORLD` and its flags, but for the seed and the turns.
  std::string command;
  Tally tally;
};

Tally totalOf(const Plan& plan, std::span<const Tally> blocks);

std::string resultsAsTable(const Results& results);
std::string resultsAsJson(const Results& results);
/// It counts failures, but does not list them.
std::string resultsAsCsv(const Results& results);
/// The failures, each with the command that plays the game again; empty if there are none.
std::string failuresAsText(const Results& results);

}  // namespace pbml::sim
