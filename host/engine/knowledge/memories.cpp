#include "host/engine/knowledge/memories.hpp"

#include <fmt/format.h>
#include <algorithm>

#include <span>
#include "host/engine/knowledge/refit.hpp"
#include "host/engine/knowledge/sight_bytes.hpp"

namespace pbml::host {

Memories::Memories(vm::Game& game, SessionState& state, bool botsRemember)
    : game_(game), state_(state), botsRemember_(botsRemember) {
  for (const Class& type : game.program().classes) isRemembered_.push_back(type.hasRemembered());
  if (std::ranges::count(isRemembered_, true) != 0) game.setWitness(this);
}

// Players are never destroyed, so their rows are their seats.
SeatId Memories::seatOf(vm::Ref player) const {
  PBML_ASSERT(game_.world().classOf(player) == kPlayerClass, "Only a player has a seat.");
  return vm::rowOf(player);
}

Knower Memories::forReport(SeatId seat) const {
  return {game_.world().objectAt(kPlayerClass, static_cast<uint32_t>(seat)), state_.seats[seat].memory};
}

Knower Memories::forOrders(SeatId seat) const {
  return remembersForOrders(seat) ? forReport(seat) : Knower{forReport(seat).player};
}

void Memories::noteSight() {
  if (std::ranges::count(isRemembered_, true) == 0) return;
  std::unordered_map<int64_t, vm::Ref> byNumber;
  for (SeatId seat = 0; seat < state_.seats.size(); ++seat) {
    if (!keepsMemory(seat)) continue;
    if (byNumber.empty()) byNumber = objectsByNumber(game_.world());
    noteSightOf(seat, byNumber);
  }
}

void Memories::noteSightOf(SeatId seat, const std::unordered_map<int64_t, vm::Ref>& byNumber) {
  const Knower knower = forReport(seat);
  ShownMemory scratch;
  std::vector<Recollection> noted;
  std::vector<int64_t> seen;
  for (ClassId type = 0; type < isRemembered_.size(); ++type) {
    for (const vm::Ref object : isRemembered_[type] ? game_.world().live(type) : std::span<const vm::Ref>()) {
      if (!game_.sees(knower.player, object)) continue;
      seen.push_back(game_.world().numberOf(object));
      if (const std::optional<ShownObject> part = rememberedPartOf(game_, knower, object, scratch))
        noted.push_back({part->id, objectAsBytes(*part)});
    }
  }
  std::ranges::sort(seen);
  const auto isMissed = [&](const Recollection& recollection) {
    const std::optional<ShownObject> outline =
        objectFromBytes(recollection.id, recollection.bytes, scratch, Detail::WithoutAttributes);
    if (!outline || !outline->parent) return !outline;
    // What the rules have just shown must last until its report.
    if (recollection.wasShown && outline->seenIn == game_.progress().turn) return false;
    const auto parent = byNumber.find(*outline->parent);
    return parent != byNumber.end() && game_.sees(knower.player, parent->second);
  };
  std::vector<Recollection>& memory = state_.seats[seat].memory;
  for (Recollection& recollection : memory) {
    if (!std::ranges::binary_search(seen, recollection.id) && !isMissed(recollection))
      noted.push_back(std::move(recollection));
  }
  std::ranges::sort(noted, {}, &Recollection::id);
  memory = std::move(noted);
}

void Memories::fitToRules() {
  for (Seat& seat : state_.seats) {
    ShownMemory scratch;
    for (Recollection& recollection : seat.memory) {
      std::optional<ShownObject> object = objectFromBytes(recollection.id, recollection.bytes, scratch, Detail::Whole);
      recollection.bytes = object && refit(*object, game_.program(), scratch) ? objectAsBytes(*object) : "";
    }
    std::erase_if(seat.memory, [](const Recollection& recollection) { return recollection.bytes.empty(); });
  }
}

std::optional<std::string> Memories::recall(vm::Ref player, vm::Ref object) {
  const Recollection* recollection = forOrders(seatOf(player)).recollectionOf(game_.world().numberOf(object));
  ShownMemory unused;
  const std::optional<ShownObject> outline =
      recollection == nullptr
          ? std::nullopt
          : objectFromBytes(recollection->id, recollection->bytes, unused, Detail::WithoutAttributes);
  if (!outline) return std::nullopt;
  return fmt::format("{} ({})", outline->name.empty() ? outline->className : outline->name, outline->id);
}

void Memories::show(vm::Ref player, vm::Ref object) {
  const SeatId seat = seatOf(player);
  if (game_.world().stageOf(object) == vm::Stage::Vacant || !keepsMemory(seat)) return;
  ShownMemory scratch;
  const std::optional<ShownObject> part = rememberedPartOf(game_, forReport(seat), object, scratch);
  if (!part) return;
  forget(seat, part->id);
  std::vector<Recollection>& memory = state_.seats[seat].memory;
  memory.insert(std::ranges::lower_bound(memory, part->id, {}, &Recollection::id),
                {part->id, objectAsBytes(*part), true});
}

void Memories::aboutToDie(vm::Ref object) {
  if (!isRemembered_[game_.world().classOf(object)]) return;
  const int64_t id = game_.world().numberOf(object);
  for (SeatId seat = 0; seat < state_.seats.size(); ++seat) {
    if (state_.seats[seat].memory.empty()) continue;
    const Knower knower = forReport(seat);
    if (knower.recollectionOf(id) != nullptr && game_.sees(knower.player, object)) forget(seat, id);
  }
}

void Memories::erase(vm::Ref object) {
  for (SeatId seat = 0; seat < state_.seats.size(); ++seat) forget(seat, game_.world().numberOf(object));
}

void Memories::forget(SeatId seat, int64_t id) {
  std::vector<Recollection>& memory = state_.seats[seat].memory;
  const auto found = std::ranges::lower_bound(memory, id, {}, &Recollection::id);
  if (found != memory.end() && found->id == id) memory.erase(found);
}

std::unordered_map<int64_t, vm::Ref> objectsByNumber(const vm::World& world) {
  std::unordered_map<int64_t, vm::Ref> objects;
  for (ClassId type = 0; type < world.program().classes.size(); ++type) {
    for (const vm::Ref object : world.live(type)) objects.emplace(world.numberOf(object), object);
  }
  return objects;
}

}  // namespace pbml::host
