#include "host/engine/knowledge/observe.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/text/typed_text.hpp"
#include "host/engine/knowledge/object_shower.hpp"
#include "host/engine/knowledge/sight_bytes.hpp"

namespace pbml::host {

namespace {

std::vector<vm::Ref> objectsSeenBy(vm::Game& game, vm::Ref player, bool withOffered) {
  std::vector<vm::Ref> seen = game.objectsInSight(player);
  if (withOffered) std::ranges::copy(game.objectsOfferedTo(player), std::back_inserter(seen));
  std::ranges::sort(seen);
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  return seen;
}

/// Adds the recollections whose objects are not among these, and leaves all in the order of their ids.
template <typename Known, typename Make>
void addRemembered(std::vector<Known>& objects, const Knower& knower, Make make) {
  if (!std::ranges::is_sorted(objects, {}, &Known::id)) std::ranges::sort(objects, {}, &Known::id);
  const auto seen = static_cast<ptrdiff_t>(objects.size());
  for (const Recollection& recollection : knower.memory) {
    if (std::ranges::binary_search(objects.begin(), objects.begin() + seen, recollection.id, {}, &Known::id)) continue;
    if (std::optional<Known> known = make(recollection)) objects.push_back(std::move(*known));
  }
  std::inplace_merge(objects.begin(), objects.begin() + seen, objects.end(),
                     [](const Known& one, const Known& other) { return one.id < other.id; });
}

/// A memory may refer to what the player no longer knows.
ShownValue withoutForgotten(const ShownValue& value, Sight& sight) {
  using Kind = ShownValue::Kind;
  if (value.kind == Kind::Object) return sight.find(value.integer) == nullptr ? ShownValue() : value;
  if (value.items.empty()) return value;
  const std::span<ShownValue> items = sight.memory.allocate<ShownValue>(value.items.size());
  size_t count = 0;
  for (size_t index = 0; index < value.items.size(); ++index) {
    items[count] = withoutForgotten(value.items[index], sight);
    const bool isLostKey = value.kind == Kind::Map && index % 2 == 0 && items[count].kind == Kind::Null;
    ++(isLostKey ? index : count);
  }
  return {.kind = value.kind, .items = items.first(count)};
}

void dropForgotten(ShownObject& object, Sight& sight) {
  for (std::optional<int64_t>* relation : {&object.parent, &object.owner}) {
    if (*relation && sight.find(**relation) == nullptr) relation->reset();
  }
  if (std::ranges::none_of(object.attributes,
                           [](const ShownAttribute& attribute) { return attribute.seenIn.has_value(); }))
    return;
  const std::span<ShownAttribute> attributes = sight.memory.allocate<ShownAttribute>(object.attributes.size());
  std::ranges::copy(object.attributes, attributes.begin());
  for (ShownAttribute& attribute : attributes) attribute.value = withoutForgotten(attribute.value, sight);
  object.attributes = attributes;
}

/// Each of two objects may be remembered as being in the other.
void breakCircles(Sight& sight) {
  const auto placeOf = [&](int64_t id) { return static_cast<size_t>(sight.find(id) - sight.objects.data()); };
  std::vector<size_t> reachedFrom(sight.objects.size(), SIZE_MAX);
  for (size_t start = 0; start < sight.objects.size(); ++start) {
    for (size_t place = start; reachedFrom[place] == SIZE_MAX;) {
      reachedFrom[place] = start;
      std::optional<int64_t>& parent = sight.objects[place].parent;
      if (parent && reachedFrom[placeOf(*parent)] == start) parent.reset();
      if (parent) place = placeOf(*parent);
    }
  }
}

void markNamesakes(std::vector<ShownObject>& objects) {
  std::unordered_map<std::string, ShownObject*> firstCalled;
  for (ShownObject& object : objects) {
    if (object.name.empty()) continue;
    const auto first = firstCalled.try_emplace(keyOf(object.name), &object);
    if (!first.second) object.hasNamesake = first.first->second->hasNamesake = true;
  }
}

/// Empty if the player sees none.
std::string nameSeen(vm::Game& game, vm::Ref player, vm::Ref object) {
  const Class& declaration = game.world().declarationOf(object);
  const FieldId field = declaration.findField("name");
  if (field == kNone || !game.seesField(player, object, field)) return {};
  const vm::ValueView name(game.program(), declaration.fields[field].type, game.read(object, field));
  if (name.kind() == TypeKind::Enum) return std::string(name.asEnum().name);
  return name.kind() == TypeKind::String ? std::string(name.asString()) : "";
}

}  // namespace

const Recollection* Knower::recollectionOf(int64_t id) const {
  const auto found = std::ranges::lower_bound(memory, id, {}, &Recollection::id);
  return found == memory.end() || found->id != id ? nullptr : &*found;
}

Sight observe(vm::Game& game, const Knower& knower) {
  Sight sight;
  sight.turn = game.progress().turn;
  const std::vector<vm::Ref> seen = objectsSeenBy(game, knower.player, true);
  ObjectShower shower(game, knower, &seen, sight.memory);
  sight.objects.reserve(seen.size());
  for (const vm::Ref object : seen) sight.objects.push_back(shower.show(object, ObjectShower::Members::All));
  addRemembered(sight.objects, knower, [&](const Recollection& recollection) {
    return objectFromBytes(recollection.id, sight.memory.keep(recollection.bytes), sight.memory, Detail::Whole);
  });
  if (!knower.memory.empty()) {
    for (ShownObject& object : sight.objects) dropForgotten(object, sight);
    breakCircles(sight);
  }
  markNamesakes(sight.objects);
  return sight;
}

std::vector<Sighting> sightingsOf(vm::Game& game, const Knower& knower, bool withOffered) {
  ShownMemory unused;
  const auto recall = [&](const Recollection& recollection) -> std::optional<Sighting> {
    const std::optional<ShownObject> outline =
        objectFromBytes(recollection.id, recollection.bytes, unused, Detail::WithoutAttributes);
    if (!outline) return std::nullopt;
    return Sighting{outline->id, std::string(outline->className), std::string(outline->name)};
  };
  std::vector<Sighting> sightings;
  for (const vm::Ref object : objectsSeenBy(game, knower.player, withOffered)) {
    const Mask* mask = game.maskOf(knower.player, object);
    Sighting& sighting = sightings.emplace_back(Sighting{
        game.world().numberOf(object), mask == nullptr ? game.world().declarationOf(object).name : mask->shape.name,
        nameSeen(game, knower.player, object)});
    const Recollection* recollection = sighting.name.empty() ? knower.recollectionOf(sighting.id) : nullptr;
    if (recollection != nullptr) sighting.name = recall(*recollection).value_or(Sighting()).name;
  }
  addRemembered(sightings, knower, recall);
  return sightings;
}

std::optional<ShownObject> rememberedPartOf(vm::Game& game, const Knower& knower, vm::Ref object, ShownMemory& memory) {
  const Mask* mask = game.maskOf(knower.player, object);
  if (!(mask == nullptr ? game.world().declarationOf(object) : mask->shape).hasRemembered()) return std::nullopt;
  ShownObject shown = ObjectShower(game, knower, nullptr, memory).show(object, ObjectShower::Members::Remembered);
  shown.seenIn = game.progress().turn;
  return shown;
}

}  // namespace pbml::host
