// The one place that decides what a player may know.

#include "host/engine/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/engine/report/subjects.hpp"
#include "host/engine/session/session.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::host {
namespace {

/// The world through one player's eyes.
class PlayerView {
 public:
  PlayerView(vm::Game& game, vm::Ref player)
      : game_(game), program_(game.program()), world_(game.world()), player_(player) {
    for (ClassId type = 0; type < program_.classes.size(); ++type) {
      for (const vm::Ref object : world_.live(type)) {
        if (game_.sees(player_, object)) seen_.push_back(object);
      }
    }
    std::ranges::sort(seen_);
  }

  const std::vector<vm::Ref>& seen() const { return seen_; }

  ShownObject show(vm::Ref object) {
    const Class& type = world_.declarationOf(object);
    ShownObject shown{world_.idOf(object), type.name};
    shown.parent = related(object, kParentField);
    shown.owner = related(object, kOwnerField);
    shown.ownerWithheld = !game_.seesField(player_, object, kOwnerField);
    for (FieldId id = kOwnerField + 1; id < type.fields.size(); ++id) {
      const Field& field = type.fields[id];
      if (field.kind == FieldKind::Trigger || !game_.seesField(player_, object, id)) continue;
      shown.attributes.push_back({field.name, show(field.type, game_.read(object, id)), field.kind == FieldKind::State,
                                  field.kind == FieldKind::Device});
      if (field.name == "name" && shown.attributes.back().value.kind != ShownValue::Kind::Struct) {
        shown.name = shown.attributes.back().value.text;
      }
    }
    for (const Method& method : type.methods) {
      if (!method.shown) continue;
      const TypeId result = program_.functions[method.function].result;
      shown.attributes.push_back({method.name, show(result, game_.call(object, method).slot())});
    }
    return shown;
  }

 private:
  bool sees(vm::Ref object) const { return std::ranges::binary_search(seen_, object); }

  std::optional<int64_t> related(vm::Ref object, FieldId field) {
    const vm::Ref other = game_.seesField(player_, object, field) ? game_.read(object, field) : vm::kNull;
    return sees(other) ? std::optional(world_.idOf(other)) : std::nullopt;
  }

  ShownValue show(TypeId typeId, vm::Slot value, int depth = 0) const {
    using Kind = ShownValue::Kind;
    vm::checkValueDepth(depth);
    const Type& type = program_.types[typeId];
    switch (type.kind) {
      case TypeKind::Void: return {};
      case TypeKind::Int: return {Kind::Int, value};
      case TypeKind::Boolean: return {Kind::Boolean, value};
      case TypeKind::Float: return {Kind::Float, 0, vm::asFloat(value)};
      case TypeKind::String: return {Kind::String, 0, 0, std::string(vm::asText(value))};
      case TypeKind::Enum:
        return {Kind::Enum, 0, 0, program_.enums[type.declaration].values[static_cast<size_t>(value)]};
      case TypeKind::Object: return sees(value) ? ShownValue{Kind::Object, world_.idOf(value)} : ShownValue{};
      case TypeKind::List: return showList(type, value, depth + 1);
      case TypeKind::Map: return showMap(type, value, depth + 1);
      case TypeKind::Struct: return showStruct(program_.structs[type.declaration], value, depth + 1);
    }
    return {};
  }

  ShownValue showList(const Type& type, vm::Slot list, int depth) const {
    ShownValue shown{ShownValue::Kind::List};
    for (const vm::Slot item : vm::itemsOf(list)) shown.items.push_back(show(type.element, item, depth));
    return shown;
  }

  ShownValue showMap(const Type& type, vm::Slot map, int depth) const {
    ShownValue shown{ShownValue::Kind::Map};
    const vm::Local ordered = vm::inKeyOrder(map);
    for (const vm::MapEntry& entry : vm::entriesOf(*ordered)) {
      if (program_.types[type.key].kind == TypeKind::Object && !sees(entry.key)) continue;
      shown.items.push_back(show(type.key, entry.key, depth));
      shown.items.push_back(show(type.element, entry.value, depth));
    }
    return shown;
  }

  ShownValue showStruct(const Struct& type, vm::Slot record, int depth) const {
    ShownValue shown{ShownValue::Kind::Struct, 0, 0, type.name};
    for (size_t index = 0; index < type.fields.size(); ++index) {
      shown.names.push_back(type.fields[index].name);
      shown.items.push_back(show(type.fields[index].type, vm::itemsOf(record)[index], depth));
    }
    return shown;
  }

  vm::Game& game_;
  const Program& program_;
  const vm::World& world_;
  vm::Ref player_;
  std::vector<vm::Ref> seen_;
};

void describeProgress(Session& session, Report& report) {
  const vm::Progress& progress = session.game().progress();
  report.turn = progress.turn;
  report.turnName = session.turnName();
  report.turnToOrder = session.turnToOrder();
  report.over = session.isOver();
  if (report.over) {
    for (const vm::Ref winner : progress.winners)
      report.winners.push_back(session.seats()[session.seatOf(winner)].name);
  }
  if (const std::optional<SeatId> holder = session.waitingFor()) {
    report.waitingFor = session.seats()[*holder].name;
    report.step = session.rules().program().steps[progress.step].name;
  }
}

void describeSeat(const Session& session, const Seat& seat, Report& report) {
  report.player = seat.name;
  report.playerId = seat.playerId;
  for (const Message& message : session.state().messages) {
    if (message.playerId == 0 || message.playerId == seat.playerId) report.messages.push_back(message);
  }
  report.orders = seat.orders;
  for (const OrderRecord& record : seat.standing) report.standingOrders.push_back(record.order());
  if (session.rules().vocabulary().hasPriority()) {
    report.stops = seat.stops.value_or(std::vector<std::string>{"all"});
    if (report.stops.empty()) report.stops = {"none"};
  }
}

}  // namespace

const ShownObject* Report::find(int64_t id) const {
  const auto found = std::ranges::lower_bound(objects, id, {}, &ShownObject::id);
  return found != objects.end() && found->id == id ? &*found : nullptr;
}

Report makeReport(Session& session, SeatId seat) {
  Report report;
  describeProgress(session, report);
  describeSeat(session, session.seats()[seat], report);
  report.playing = session.isPlaying(seat);
  try {
    PlayerView view(session.game(), session.player(seat));
    report.objects.reserve(view.seen().size());
    for (const vm::Ref object : view.seen()) report.objects.push_back(view.show(object));
  } catch (vm::Fault& fault) {
    fault.diagnostic().notes.push_back({{}, fmt::format("while making {}'s report", report.player)});
    throw;
  }
  markNamesakes(report);
  if (report.playing && !report.over) listSubjects(session.rules(), report);
  return report;
}

}  // namespace pbml::host
