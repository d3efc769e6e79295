#pragma once

#include <string>
#include <string_view>

#include "compiler/sema/model/model.hpp"

// Pictures of a world without errors, in Graphviz's DOT.

namespace pbml {

/// The states of a class or behavior, and the `goto`s and `set`s between them.
std::string drawStates(const sema::Model& model, const sema::ObjectInfo& object);
/// The steps of a turn, with their commands and handlers.
std::string drawPhases(const sema::Model& model);

/// A DOT string, in its quotes, that shows the text as it is. A line feed ends a line, which is then set flush left.
std::string dotString(std::string_view text);
/// The first lines of a graph, which set the style that all share.
std::string dotHeader(std::string_view name);

}  // namespace pbml
