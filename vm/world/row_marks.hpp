#pragma once

#include <cstdint>

#include "vm/value/buffer.hpp"

namespace pbml::vm {

/// A set of rows that is emptied in constant time, by changing which stamp counts.
class RowMarks {
 public:
  /// Empties the set, and makes room for that many rows.
  void reset(size_t rows) {
    if (++stamp_ == 0) {
      stamps_.clear();
      stamp_ = 1;
    }
    cover(rows);
  }
  void cover(size_t rows) { stamps_.growTo(rows, Stamp{}); }
  /// Says whether the row was not yet in the set.
  bool insert(uint32_t row) { return std::exchange(stamps_[row], Stamp{stamp_}) != Stamp{stamp_}; }
  bool contains(uint32_t row) const { return stamps_[row] == Stamp{stamp_}; }
  void erase(uint32_t row) { stamps_[row] = Stamp{}; }

 private:
  // Not a plain byte, whose stores the compiler would have to assume change anything.
  enum class Stamp : uint8_t {};

  Buffer<Stamp> stamps_;
  uint8_t stamp_ = 1;
};

}  // namespace pbml::vm
