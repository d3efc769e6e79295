#pragma once

#include <string>
#include <vector>

#include "vm/value/slot.hpp"

namespace pbml::vm {

/// Of a game that holds only what one player knows, and in which views run: since when they know each thing.
struct Viewpoint {
  static constexpr int64_t kUnknown = -1;

  /// The objects of one class, by row.
  struct Table {
    std::vector<bool> inSight;
    std::vector<int64_t> seenIn;
    /// For each row in turn, the turn of each field, or `kUnknown`.
    std::vector<int64_t> fieldsSeenIn;
  };

  Ref viewer = kNull;
  /// The name of the question that they are being asked, or empty.
  std::string question;
  /// By class.
  std::vector<Table> tables;
};

/// In such a game, a `public` method's value is kept in the field of this name.
inline std::string fieldNameOfMethod(const std::string& method) { return method + "()"; }

}  // namespace pbml::vm
