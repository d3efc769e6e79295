#include "vm/world/scrubber.hpp"

#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"

namespace pbml::vm {

bool Scrubber::scrub(TypeId type, Slot& value, int depth) {
  if (value == 0 || linked_.referents[type].empty()) return false;
  const Type& described = linked_.program.types[type];
  if (described.kind == TypeKind::Object) {
    if (!isGone(value)) return false;
    value = kNull;
    return true;
  }
  checkValueDepth(depth);
  const Slot original = value;
  const bool isShared = asCell(value)->frozen() && asCell(value)->holders != Cell::kFrozen + 1;
  if (const auto known = isShared ? shared_.find(value) : shared_.end(); known != shared_.end()) {
    value = retain(*known->second);
    return value != original;
  }
  const bool changed =
      described.kind == TypeKind::Map ? scrubEntries(described, value, depth + 1) : scrubItems(type, value, depth + 1);
  if (isShared) shared_.emplace(original, retain(value));
  return changed;
}

std::optional<Slot> Scrubber::scrubbedPart(TypeId type, Slot part, int depth) {
  if (!linked_.program.types[type].onHeap()) return scrub(type, part, depth) ? std::optional(part) : std::nullopt;
  Local copy(retain(part));
  return scrub(type, *copy, depth) ? std::optional(copy.take()) : std::nullopt;
}

bool Scrubber::scrubItems(TypeId type, Slot& value, int depth) {
  bool changed = false;
  for (uint32_t i = 0; i < sizeOf(value); ++i) {
    const TypeId partType = linked_.program.partType(type, i);
    const std::optional<Slot> part = scrubbedPart(partType, itemsOf(value)[i], depth);
    if (!part) continue;
    const Slot old = std::exchange(unshare(value)->slots()[i], *part);
    if (linked_.program.types[partType].onHeap()) release(old);
    changed = true;
  }
  return changed;
}

bool Scrubber::scrubEntries(const Type& type, Slot& value, int depth) {
  const bool objectKeys = linked_.program.types[type.key].kind == TypeKind::Object;
  bool changed = false;
  // Backward, since erasing an entry moves the last into its place.
  for (uint32_t i = sizeOf(value); i-- > 0;) {
    const MapEntry entry = entriesOf(value)[i];
    const bool goes = objectKeys && isGone(entry.key);
    const std::optional<Slot> part = goes ? std::nullopt : scrubbedPart(type.element, entry.value, depth);
    if (!goes && !part) continue;
    const bool holdsCells = unshare(value)->holdsCells;
    if (goes) {
      eraseRaw(value, &entriesOf(value)[i]);
    } else {
      entriesOf(value)[i].value = *part;
    }
    if (holdsCells) release(entry.value);
    changed = true;
  }
  return changed;
}

void scrubArguments(const Linked& linked, const World& world, Question& question) {
  for (size_t index = 0; index < question.arguments.size(); ++index) {
    const TypeId type = question.command->parameters[index].type;
    Slot value = question.arguments[index].slot();
    if (Scrubber(linked, world).scrub(type, value))
      question.arguments[index] = Value::of(value, linked.program.types[type].onHeap());
  }
}

}  // namespace pbml::vm
