#pragma once

#include <memory>

#include "compiler/input/parsed_world.hpp"
#include "compiler/sema/model/model.hpp"

namespace pbml::sema {

/// Runs every pass of the checker, whatever errors the trees have. The model's `report` holds what it found.
std::shared_ptr<const Model> checkWorld(WorldFiles& files, const ParsedWorld& parsed, bool indexed,
                                        const Debugging* debugging = nullptr);

}  // namespace pbml::sema
