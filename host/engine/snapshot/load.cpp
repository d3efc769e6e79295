#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "core/text/decode.hpp"
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/dump.hpp"
#include "host/engine/snapshot/dump_parser.hpp"
#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/json_values.hpp"
#include "host/engine/snapshot/record_json.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/snapshot/stream.hpp"
#include "vm/value/fault.hpp"
#include "vm/world/stored_value.hpp"

namespace pbml::snapshot {
namespace {

constexpr std::string_view kPlayersAreFixed = "a dump cannot add, remove or rename players; `pbml join` adds one";

/// Reads a dump twice: first to create the objects, then to fill in their attributes, which may refer to any of them.
class DumpLoader {
 public:
  DumpLoader(host::Session& session, const host::Session& current)
      : session_(session),
        world_(session.game().worldToRestore()),
        program_(world_.program()),
        before_(current.game().world()),
        checkpoint_(recordCheckpoint(current.game())),
        state_(current.state()) {}

  /// Returns the devices that new objects lack.
  std::vector<std::pair<vm::Ref, FieldId>> run(std::string_view text) {
    parseDump(
        text, [&](const JsonView& object) { listObject(object); }, [&](const JsonView& rest) { readRest(rest); });
    createObjects();
    const ObjectIndex index(world_);
    const JsonValues values(session_.rules().image(), index);
    parseDump(
        text, [&](const JsonView& object) { fillObject(object, index, values); },
        [&](const JsonView& rest) { readTriggers(rest, index); });

    checkSeats(state_, world_);
    checkpoint_.nextId = std::max(checkpoint_.nextId, index.highestId() + 1);
    const Schema schema = describe(program_);
    Losses losses;
    vm::Checkpoint checkpoint =
        resolveCheckpoint(checkpoint_, session_.game(), index, Matching(schema, program_), losses);
    if (!losses.all().empty()) {
      const auto& [name, cause] = *losses.all().begin();
      throw BadState(fmt::format("the rules have no such effect or question as {}: {}", name, cause));
    }
    session_.game().restore(std::move(checkpoint));
    session_.restore(std::move(state_));
    std::ranges::sort(missingDevices_);
    return std::move(missingDevices_);
  }

 private:
  void listObject(const JsonView& object) {
    object.allowOnly({"id", "class", "parent", "owner", "attributes"});
    const JsonView name = object["class"];
    listed_.emplace_back(object["id"].integer(0, world_.layout().idLimit() - 1),
                         findDeclared(name, "class", name.text(), program_.classes, &Class::name));
  }

  void readRest(const JsonView& rest) {
    if (rest["format"].integer(1) > kDumpFormat) rest["format"].fail("only a later release of PbML can read this");
    rest["objects"].size();
    if (const int64_t turn = rest["turn"].integer(); turn != checkpoint_.turn) {
      throw BadState(
          fmt::format("it is a dump of turn {}, but the game is at turn {}; edit a fresh dump, or use `undo`", turn,
                      checkpoint_.turn));
    }
    const int64_t unusedId = checkpoint_.nextId;
    std::vector<std::string_view> keys = {"format", "objects", "triggers", "players"};
    visitFields(checkpoint_, [&](std::string_view name, auto& field) {
      keys.push_back(name);
      if (const std::optional<JsonView> part = rest.find(name)) parseRecord(*part, field);
    });
    rest.allowOnly(keys);
    checkpoint_.nextId = std::max(checkpoint_.nextId, unusedId);
    if (const std::optional<JsonView> players = rest.find("players")) readPlayers(*players);
  }

  void readPlayers(const JsonView& players) {
    if (players.size() != state_.seats.size()) players.fail(kPlayersAreFixed);
    for (size_t index = 0; index < state_.seats.size(); ++index) {
      host::Seat& seat = state_.seats[index];
      const JsonView json = players.at(index);
      PlayerRecord record{seat.playerId, seat.name, seat.bot, seat.standing, seat.stops};
      parseRecord(json, record);
      if (record.id != seat.playerId || record.name != seat.name) json.fail(kPlayersAreFixed);
      seat.bot = record.bot;
      seat.standing = std::move(record.standing);
      seat.stops = std::move(record.stops);
    }
  }

  void createObjects() {
    std::ranges::sort(listed_);
    int64_t previous = -1;
    for (const auto& [id, type] : listed_) {
      if (id == std::exchange(previous, id)) throw BadState(fmt::format("two objects have the id {}", id));
      world_.restoreObject(type, id);
    }
  }

  /// The object as the game has it now, or null for one that the dump adds.
  vm::Ref formerSelf(vm::Ref object) const {
    const vm::Ref former = before_.find(world_.idOf(object));
    return former != vm::kNull && before_.classOf(former) == world_.classOf(object) ? former : vm::kNull;
  }

  void fillObject(const JsonView& json, const ObjectIndex& index, const JsonValues& values) {
    const vm::Ref object = index.find(json["id"].integer());
    const std::vector<Field>& fields = world_.declarationOf(object).fields;
    std::vector<bool> given(fields.size());
    const auto fill = [&](FieldId field, const JsonView& value) {
      world_.restoreField(object, field, values.read(value, fields[field].type).slot());
      given[field] = true;
    };
    for (const FieldId field : {kParentField, kOwnerField}) {
      if (const std::optional<JsonView> value = json.find(fields[field].name)) fill(field, *value);
    }
    if (const std::optional<JsonView> attributes = json.find("attributes")) {
      attributes->forEachMember([&](const std::string& name, const JsonView& value) {
        const FieldId field = findDeclared(value, "attribute", name, fields, &Field::name);
        if (field <= kOwnerField) value.fail("it belongs beside `attributes`, not among them");
        fill(field, value);
      });
    }
    for (FieldId field = 0; field < fields.size(); ++field) {
      if (given[field] || fields[field].kind == FieldKind::Trigger) continue;
      if (formerSelf(object) != vm::kNull) json.fail(fmt::format("`{}` is missing", fields[field].name));
      if (fields[field].kind == FieldKind::Device) missingDevices_.emplace_back(object, field);
    }
    if (world_.classOf(object) == kPlayerClass && !isSamePlayer(object)) json.fail(kPlayersAreFixed);
  }

  bool isSamePlayer(vm::Ref player) const {
    const vm::Ref former = formerSelf(player);
    return former != vm::kNull && vm::storedValue(before_, former, kPlayerNameField).asString() ==
                                      vm::storedValue(world_, player, kPlayerNameField).asString();
  }

  void readTriggers(const JsonView& rest, const ObjectIndex& index) {
    const std::optional<JsonView> triggers = rest.find("triggers");
    if (!triggers) return keepTriggers(index);
    triggers->forEachItem([&](const JsonView& json) {
      TriggerRecord record;
      parseRecord(json, record);
      const vm::Ref object = index.find(record.object);
      if (object == vm::kNull) return;
      const Class& declaration = world_.declarationOf(object);
      const FieldId field = declaration.findField(record.name);
      if (field == kNone || declaration.fields[field].kind != FieldKind::Trigger) {
        json.fail(fmt::format("{} has no member `{}`", declaration.name, record.name));
      }
      world_.restoreField(object, field, 1);
    });
  }

  void keepTriggers(const ObjectIndex& index) {
    for (const vm::Ref object : index.all()) {
      const vm::Ref former = formerSelf(object);
      const std::vector<Field>& fields = world_.declarationOf(object).fields;
      for (FieldId field = 0; former != vm::kNull && field < fields.size(); ++field) {
        if (fields[field].kind == FieldKind::Trigger) world_.restoreField(object, field, before_.stored(former, field));
      }
    }
  }

  host::Session& session_;
  vm::World& world_;
  const Program& program_;
  const vm::World& before_;
  CheckpointRecord checkpoint_;
  host::SessionState state_;
  std::vector<std::pair<int64_t, ClassId>> listed_;
  std::vector<std::pair<vm::Ref, FieldId>> missingDevices_;
};

std::vector<std::pair<vm::Ref, FieldId>> readDump(host::Session& session, std::string_view bytes,
                                                  const host::Session& current) {
  const DecodedText decoded = decodeText(bytes, Fallback::Windows1252);
  if (decoded.fault) {
    const auto line = std::ranges::count(std::string_view(decoded.text).substr(0, decoded.fault->offset), '\n') + 1;
    throw BadState(fmt::format("line {}: {}", line, decoded.fault->message));
  }
  try {
    return DumpLoader(session, current).run(decoded.text);
  } catch (const vm::Fault& fault) {
    if (fault.outOfMemory) throw;
    throw BadState(fault.what());
  }
}

}  // namespace

void load(host::Session& session, std::string_view bytes, const host::Session& current) {
  const std::vector<std::pair<vm::Ref, FieldId>> missingDevices = readDump(session, bytes, current);
  // Reconciling is a commit, which conditions on the game's progress would notice.
  if (!missingDevices.empty() || !sameContent(save(session), save(current))) session.reconcile(missingDevices);
}

}  // namespace pbml::snapshot
