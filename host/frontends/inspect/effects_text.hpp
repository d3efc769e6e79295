#pragma once

#include <span>
#include <string>
#include <vector>

#include "vm/world/effect_records.hpp"
#include "vm/world/world.hpp"

namespace pbml::host {

/// Lines that tell the effects on a stat. Unless `withInactive`, all but a few inactive ones are only counted.
std::vector<std::string> effectsAsLines(const vm::World& world, std::span<const vm::FeltEffect> effects,
                                        bool withInactive);

}  // namespace pbml::host
