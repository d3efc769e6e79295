#pragma once

#include <string>
#include <vector>

#include "host/frontends/dap/statements.hpp"
#include "host/frontends/dap/tracker.hpp"

namespace pbml::dap {

/// Where a value is found, in terms that hold each time that the scene is played.
struct ValuePath {
  int64_t moment = 0;
  /// With a probe the way begins at its value, and otherwise at the list of `self` and the locals.
  std::shared_ptr<const host::Rules> rulesWithProbe = {};
  /// Which part is taken at each step.
  std::vector<size_t> parts = {};
};

struct Variable {
  std::string name;
  std::string type;
  std::string text;
  bool hasParts = false;
  /// Of an attribute, as `Breakpoints::writes` has it.
  std::string attribute = {};
};

struct Inspection {
  Variable value;
  /// The first `kMostParts`.
  std::vector<Variable> parts;

  static constexpr size_t kMostParts = 1'000;
};

/// Plays the scene up to the path's moment. Throws `Refusal` if the probe fails.
Inspection inspect(Debuggee& debuggee, const Statements& statements, const ValuePath& path);

}  // namespace pbml::dap
