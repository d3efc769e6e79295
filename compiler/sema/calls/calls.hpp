#pragma once

#include "compiler/sema/calls/call_graph.hpp"

// The fourth pass: the rules that depend on all that a piece of code may call.

namespace pbml::sema {

/// Conditions, effects, constants and the methods that the game itself calls must be pure; only tests drive the game.
void checkPurity(Model& model, const CallGraph& calls);
/// No constant may need itself.
void checkConstantCycles(Model& model, const CallGraph& calls);

// What one node does, apart from what it calls.
bool changesWorld(const Node& node);
bool drawsRandom(const Node& node);
bool readsWorld(const Node& node);
bool drivesGame(const Node& node);
bool votesAgain(const Node& node);

/// A method that the game calls by name.
struct Callback {
  std::string_view name;
  /// `kNone` for any class.
  ClassId type;
  std::string_view signature;
  bool mayDraw = false;
};

/// Null unless the game calls a class's method of this name.
const Callback* findCallback(ClassId type, std::string_view name);

}  // namespace pbml::sema
