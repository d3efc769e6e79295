#pragma once

#include <optional>
#include <string>

#include "host/storage/stored_game.hpp"

namespace pbml::workbench {

struct Difference {
  /// Of the second game.
  int64_t entry = 0;
  /// Of the object that differs, if any.
  std::optional<int64_t> id = {};
  std::string attribute = {};
  std::string text;
};

/// Where two games that were given the same orders first part. An attribute that only one has is no difference.
std::optional<Difference> firstDifference(storage::StoredGame& before, storage::StoredGame& after);

}  // namespace pbml::workbench
