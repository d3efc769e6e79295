#pragma once

#include <string>
#include <vector>

#include "vm/coverage.hpp"

namespace pbml::sim {

/// A command, handler, listener or state, as the designer wrote it. A behavior's counts once for all its classes.
struct Part {
  /// `commands`, `handlers` or `states`.
  std::string kind;
  std::string name;
};

/// The parts of a program that games might never reach.
class Parts {
 public:
  explicit Parts(const Program& program);

  const std::vector<Part>& all() const { return parts_; }
  /// `1` or `0` for each part.
  std::string reachedIn(const vm::Coverage& coverage) const;

 private:
  /// A function, or else a state of a class.
  struct Copy {
    size_t part = 0;
    FunctionId function = kNone;
    ClassId type = kNone;
    StateId state = kNone;
  };

  std::vector<Part> parts_;
  std::vector<Copy> copies_;
};

}  // namespace pbml::sim
