#pragma once

#include "compiler/sema/calls/call_graph.hpp"

// The fourth pass: the rules that depend on all that a piece of code may call.

namespace pbml::sema {

/// Conditions, effects and constants must be pure, and only tests drive the game. This also marks the methods that are
/// hooks, since that depends on their purity.
void checkPurity(Model& model, const CallGraph& calls);
/// Sets `Command::foreseeable`.
void markForeseeableCommands(Model& model, const CallGraph& calls);
/// No constant may need itself.
void checkConstantCycles(Model& model, const CallGraph& calls);

// What one node does, apart from what it calls.
bool changesWorld(const Node& node);
bool drawsRandom(const Node& node);
bool readsWorld(const Node& node);
bool drivesGame(const Node& node);
bool votesAgain(const Node& node);

}  // namespace pbml::sema
