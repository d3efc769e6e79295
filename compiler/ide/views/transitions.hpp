#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "compiler/sema/model/model.hpp"

namespace pbml {

struct TransitionEnds {
  /// Empty for the class body.
  std::string_view from;
  /// Empty where a state just ends.
  std::string_view to;
  bool isGoto;

  bool operator<(const TransitionEnds& other) const {
    return std::tie(from, to, isGoto) < std::tie(other.from, other.to, other.isGoto);
  }
};

/// Each with words for what causes it.
using Transitions = std::map<TransitionEnds, std::set<std::string>>;

/// The `goto`s and `set`s between the states of a class or behavior.
Transitions findTransitions(const sema::Model& model, const sema::ObjectInfo& object);

}  // namespace pbml
