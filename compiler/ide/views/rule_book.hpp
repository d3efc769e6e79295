#pragma once

#include <string>
#include <string_view>

#include "compiler/input/world_files.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml {

/// The players' rule book of a world without errors, as Markdown: the turn, the orders, and what the `///` comments say
/// of the things that players can see. It opens with `RULES.md`, and leaves out `hidden` attributes and
/// all code.
std::string writeRuleBook(const sema::Model& model, const WorldFiles& files, std::string_view title);

}  // namespace pbml
