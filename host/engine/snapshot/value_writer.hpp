#pragma once

#include <functional>

#include "core/json/writer.hpp"
#include "vm/value/view.hpp"
#include "vm/world/world.hpp"

namespace pbml::snapshot {

/// Writes a value as a dump has it. `afterPart` is called after each item of a list or map, to let go of long text.
void writeValue(
    JsonWriter& json, const vm::World& world, vm::ValueView value, const std::function<void()>& afterPart = [] {});

}  // namespace pbml::snapshot
