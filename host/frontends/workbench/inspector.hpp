#pragma once

#include <optional>
#include <string>

#include "core/json/writer.hpp"
#include "vm/game.hpp"

namespace pbml::workbench {

struct Look {
  /// The player through whose eyes it is, or null for the whole truth.
  vm::Ref eyes = vm::kNull;
  /// Only objects whose descriptions hold this are listed.
  std::string search = {};
  /// Of the object whose attributes are wanted.
  std::optional<int64_t> id = {};
};

/// Writes the members `classes` and `object`.
void writeInspection(JsonWriter& json, vm::Game& game, const Look& look);

}  // namespace pbml::workbench
