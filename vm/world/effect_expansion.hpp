#pragma once

#include <algorithm>
#include <span>

#include "vm/link/plans.hpp"
#include "vm/value/list.hpp"
#include "vm/value/string.hpp"

// An effect with a `for` or a key stands for one or more plain effects, each with its item and its key: its
// *expansion*. Working that out runs code, so each source keeps its expansion in columns until something that the code
// reads changes, and each anchor keeps the expansions that reach it sorted by key.

namespace pbml::vm {

/// One effect of an expansion, as its anchor lists it.
struct KeyedListing {
  /// It stands for a whole effect whose expansion is not kept, and must be worked out at each read.
  static constexpr Slot kUnexpanded = -1;

  /// A number for the key: see `codeOfKey`.
  Slot code;
  /// The place of its item in the `for` list, 0 without one, or `kUnexpanded`.
  Slot position;
  Slot source;
  Slot planBits;

  const EffectPlan& plan() const { return *std::bit_cast<const EffectPlan*>(planBits); }
  /// The unexpanded come first.
  std::pair<bool, Slot> sortKey() const { return {position != kUnexpanded, code}; }
};

/// Equal keys have equal codes. Only different strings can share one.
inline Slot codeOfKey(Slot key, bool isString) { return isString ? Slot{hashString(key)} : key; }

/// The listings that a list in an anchor's `Channel::byKey` column holds.
inline std::span<KeyedListing> keyedListingsOf(Slot list) {
  const std::span<Slot> slots = itemsOf(list);
  return {reinterpret_cast<KeyedListing*>(slots.data()), slots.size() * sizeof(Slot) / sizeof(KeyedListing)};
}

/// Calls `visit` with each of an anchor's listings that may be on the key with that code.
template <typename Visit>
void forEachListingOnKey(Slot list, Slot code, Visit visit) {
  const std::span<const KeyedListing> listings = keyedListingsOf(list);
  auto next = listings.begin();
  for (; next != listings.end() && next->position == KeyedListing::kUnexpanded; ++next) visit(*next);
  next = std::partition_point(next, listings.end(), [&](const KeyedListing& listing) { return listing.code < code; });
  for (; next != listings.end() && next->code == code; ++next) visit(*next);
}

}  // namespace pbml::vm
