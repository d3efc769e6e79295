#pragma once

#include <set>
#include <string>

#include "compiler/sema/model/model.hpp"

namespace pbml {

/// A type as a player would say it: `a list of Ship`.
std::string typeInWords(const sema::Model& model, TypeId id);

/// The constants that bear on the game, and not only on its bots, views and tests.
std::set<ConstantId> constantsOfTheRules(const sema::Model& model);

}  // namespace pbml
