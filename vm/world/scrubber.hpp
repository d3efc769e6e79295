#pragma once

#include <unordered_map>

#include "vm/link/linked.hpp"
#include "vm/world/questions.hpp"
#include "vm/world/world.hpp"

namespace pbml::vm {

/// Takes destroyed objects out of values: references to them become null, and map entries keyed by them go.
class Scrubber {
 public:
  /// Only references from `first` to `last` can be to destroyed objects.
  Scrubber(const Linked& linked, const World& world, Ref first = 1, Ref last = INT64_MAX)
      : linked_(linked), world_(world), first_(first), last_(last) {}

  bool isGone(Ref object) const {
    if (object < first_ || object > last_) return false;
    const Stage stage = world_.stageOf(object);
    return stage == Stage::Dying || stage == Stage::Vacant;
  }

  /// Replaces a value that holds a local count, or none, and says whether it had to. Shared cells are copied.
  bool scrub(TypeId type, Slot& value, int depth = 0);

 private:
  bool scrubItems(TypeId type, Slot& value, int depth);
  bool scrubEntries(const Type& type, Slot& value, int depth);
  /// The scrubbed copy of a part of a cell, if it differs. It holds a count if it is a cell.
  std::optional<Slot> scrubbedPart(TypeId type, Slot part, int depth);

  const Linked& linked_;
  const World& world_;
  Ref first_;
  Ref last_;
  /// What became of frozen cells with several holders, so that they are looked at once and stay shared.
  std::unordered_map<Slot, Local> shared_;
};

void scrubArguments(const Linked& linked, const World& world, Question& question);

}  // namespace pbml::vm
