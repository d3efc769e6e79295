#pragma once

#include <cmath>
#include <optional>
#include <utility>

#include "core/program/code.hpp"
#include "vm/value/slot.hpp"

namespace pbml::vm {

/// The `inc`s and `dec`s of one number, taken one at a time.
class NumberMerge {
 public:
  NumberMerge() = default;
  NumberMerge(Slot start, bool isFloat) : start_(start), sum_(asFloat(start)), isFloat_(isFloat) {}

  /// Whether it can give the result from another start without beginning again. Float addition is not associative.
  bool restartAt(Slot start) {
    if (isFloat_ && start != start_) return false;
    start_ = start;
    return true;
  }

  void take(WriteKind kind, Slot value) {
    switch (kind) {
      case WriteKind::IncBy: isFloat_ ? void(sum_ += asFloat(value)) : void(total_ += value); return;
      case WriteKind::DecBy: isFloat_ ? void(sum_ -= asFloat(value)) : void(total_ -= value); return;
      case WriteKind::IncTo:
        if (!std::exchange(floored_, true) || less(floor_, value)) floor_ = value;
        return;
      case WriteKind::DecTo:
        if (!std::exchange(capped_, true) || less(value, ceiling_)) ceiling_ = value;
        return;
      default: return;
    }
  }

  /// Nothing if the total is too large.
  std::optional<Slot> result() const {
    if (isFloat_ ? !std::isfinite(sum_) : !fitsInt(total_ + start_)) return std::nullopt;
    Slot value = isFloat_ ? fromFloat(sum_) : static_cast<Slot>(total_ + start_);
    if (floored_ && less(value, floor_)) value = floor_;
    if (capped_ && less(ceiling_, value)) value = ceiling_;
    return value;
  }

  std::optional<Slot> floor() const { return floored_ ? std::optional(floor_) : std::nullopt; }
  std::optional<Slot> ceiling() const { return capped_ ? std::optional(ceiling_) : std::nullopt; }

 private:
  bool less(Slot a, Slot b) const { return isFloat_ ? asFloat(a) < asFloat(b) : a < b; }

  Wide total_ = 0;
  Slot start_ = 0;
  double sum_ = 0;
  Slot floor_ = 0;
  Slot ceiling_ = 0;
  bool isFloat_ = false;
  bool floored_ = false;
  bool capped_ = false;
};

}  // namespace pbml::vm
