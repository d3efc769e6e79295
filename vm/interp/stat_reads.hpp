#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "vm/link/plans.hpp"
#include "vm/value/cell.hpp"

namespace pbml::vm {

/// What one read of a stat asks for.
struct StatAddress {
  ColumnId column = kNone;
  /// Only effects whose `EffectPlan::layerRank` is below this count.
  uint32_t layerLimit = kAllLayers;
  Ref object = kNull;
  /// It is set if just one key of a map is read, and is borrowed from the reader.
  std::optional<Slot> key = std::nullopt;
  bool keyIsString = false;

  bool operator==(const StatAddress& other) const;
  struct Hash {
    size_t operator()(const StatAddress& address) const;
  };
};

/// The reads of stats that one machine is in the middle of.
///
/// Effects are pure, so within one outermost read a stat has one value. Remembering those values keeps a read that
/// fans out, as through a chain of stats or a pile of layers, from taking exponential time. Nothing is remembered from
/// one outermost read to the next, so the steps that an actor takes never depend on who ran before it on the thread.
class StatReads {
 public:
  /// Outermost first. A read is listed from when it first runs code, since only code can need the stat again.
  const std::vector<StatAddress>& inProgress() const { return inProgress_; }
  void begin(const StatAddress& address) { inProgress_.push_back(address); }
  void end() {
    inProgress_.pop_back();
    if (inProgress_.empty() && innerReads_ != 0) forget();
  }

  /// Gives the value with a count of its own, if it is remembered.
  std::optional<Slot> recall(const StatAddress& address) const {
    return values_.empty() ? std::nullopt : lookUp(address);
  }
  /// Offers the result of a read that ran code and is still in progress.
  void offer(const StatAddress& address, Slot value, bool onHeap) {
    if (inProgress_.size() > 1 && ++innerReads_ > kInnerReadsBeforeRemembering) remember(address, value, onHeap);
  }

  /// The running code reads stats as the layers below this rank make them.
  uint32_t layerLimit = kAllLayers;

 private:
  /// Most reads need a few others once each, and are quicker without a table.
  static constexpr uint32_t kInnerReadsBeforeRemembering = 16;

  struct Remembered {
    Slot value;
    // These keep the value and the key alive, where they are cells.
    Local heldValue;
    Local heldKey;
  };

  std::optional<Slot> lookUp(const StatAddress& address) const;
  void remember(const StatAddress& address, Slot value, bool onHeap);
  void forget();

  std::vector<StatAddress> inProgress_;
  uint32_t innerReads_ = 0;
  std::unordered_map<StatAddress, Remembered, StatAddress::Hash> values_;
};

}  // namespace pbml::vm
