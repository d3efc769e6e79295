#pragma once

#include "compiler/driver/compile.hpp"
#include "core/json/writer.hpp"

namespace pbml::workbench {

/// Writes the members `states` and `transitions` of a class.
void writeStateChart(JsonWriter& json, const Compilation& compilation, ClassId type);

}  // namespace pbml::workbench
