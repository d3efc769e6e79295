#pragma once

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// The third pass: turns the code of every routine into a typed tree. Reads the tables that it names from `files`.
void checkBodies(Model& model, WorldFiles& files);

/// Whether running a statement can go on to the next one.
bool completes(const Model& model, const Node& statement);
/// Whether a node is the literal `true` or `false`, as `value` says.
bool isLiteral(const Model& model, const Node& node, bool value);

/// The rules for commands that depend on how questions are asked: what a player can write, and what a guard may read.
void checkCommands(Model& model);

}  // namespace pbml::sema
