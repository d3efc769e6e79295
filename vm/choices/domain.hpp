#pragma once

#include <cstdint>
#include <vector>

#include "vm/value/cell.hpp"

namespace pbml::vm {

/// No number that a player gives is further from zero.
inline constexpr int64_t kLargestArgument = 2'000'000'000;

/// What a player may give for one parameter, or for each item of a list.
struct Domain {
  enum class Kind : uint8_t {
    /// Any value of the type may do, and they cannot be listed.
    Unlisted,
    /// The ints from `first` up to, but not including, `end`. Booleans and enums are ranges too.
    Range,
    Values
  };
  static constexpr int64_t kNoLimit = INT64_MAX;

  Kind kind = Kind::Unlisted;
  int64_t first = 0;
  int64_t end = 0;
  /// In the domain's order, and as often as they stand in it. Equal strings are the same slot.
  std::vector<Slot> values;
  /// Keeps the strings among `values` alive.
  std::vector<Value> strings;
  /// Whether it follows from the type alone. A list may then take an item any number of times.
  bool implied = true;
  // How many items a list must have.
  int64_t leastCount = 0;
  int64_t mostCount = kNoLimit;

  int64_t size() const { return kind == Kind::Range ? end - first : static_cast<int64_t>(values.size()); }
};

}  // namespace pbml::vm
