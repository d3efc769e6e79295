#pragma once

#include <span>
#include <string>

#include "host/frontends/sim/reach.hpp"
#include "host/frontends/sim/tally.hpp"

namespace pbml::sim {

struct Results {
  Plan plan;
  /// `pbml run WORLD` and its flags, but for the seed and the turns. There is one for each way to seat the bots.
  std::vector<std::string> commands;
  std::vector<Part> parts;
  Tally tally;
};

Tally totalOf(const Plan& plan, std::span<const Tally> blocks);

// These take one run for each choice of options. In JSON, several make a list.
std::string resultsAsTable(std::span<const Results> runs);
std::string resultsAsJson(std::span<const Results> runs);
/// It counts failures, but does not list them.
std::string resultsAsCsv(std::span<const Results> runs);
/// The failures, each with the command that plays the game again; empty if there are none.
std::string failuresAsText(const Results& results);
/// What the built-in bots have to tell the designer.
std::vector<std::string> noticesOf(const Results& results);

}  // namespace pbml::sim
