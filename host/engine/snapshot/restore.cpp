#include <fmt/core.h>

#include <algorithm>

#include <fmt/format.h>
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/record_bytes.hpp"
#include "host/engine/snapshot/roster.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "host/engine/snapshot/value_reader.hpp"
#include "vm/value/fault.hpp"

namespace pbml::snapshot {
namespace {

/// Reads one snapshot into one session. Restoring is upgrading to rules in which every name is found.
class Restorer {
 public:
  Restorer(host::Session& session, std::string_view bytes, Losses& losses)
      : session_(session),
        world_(session.game().worldToRestore()),
        program_(world_.program()),
        losses_(losses),
        reader_(bytes),
        schema_(readSchema(reader_)),
        matching_(schema_, program_),
        rosters_(readRosters(reader_, schema_, world_.layout().idLimit())) {}

  void run() {
    findDroppedObjects();
    createObjects();
    const ObjectIndex index(world_);
    if (index.hasRepeatedId()) throw BadState("two objects have one id");
    ValueReader values(reader_, schema_, session_.rules().image(), index, droppedIds_, losses_);
    for (size_t stored = 0; stored < schema_.classes.size(); ++stored) readClass(stored, values, index);

    CheckpointRecord record;
    host::SessionState state;
    readRecord(reader_, record);
    readRecord(reader_, state);
    if (!reader_.atEnd()) throw BadState("it goes on after its end");
    checkSeats(state, world_);
    vm::Checkpoint checkpoint = resolveCheckpoint(record, session_.game(), index, matching_, losses_);
    losses_.requireAllDropped();
    session_.game().restore(std::move(checkpoint));
    session_.restore(std::move(state));
  }

  /// By object, then as declared.
  std::vector<std::pair<vm::Ref, FieldId>> takeMissingDevices() {
    std::ranges::sort(missingDevices_);
    return std::move(missingDevices_);
  }

 private:
  std::string nameOf(size_t stored, size_t member) const {
    return schema_.classes[stored].name + "." + schema_.classes[stored].members[member].name;
  }

  void noteLostMember(size_t stored, size_t member) {
    const StoredMember& before = schema_.classes[stored].members[member];
    const ClassId type = matching_.classFor(stored);
    if (type == kNone || before.role == Role::Derived || rosters_[stored].ids.empty()) return;
    const FieldId field = matching_.fieldFor(stored, member);
    if (field == kNone) return losses_.note(nameOf(stored, member), "the attribute is gone");
    const Field& now = program_.classes[type].fields[field];
    losses_.note(nameOf(stored, member),
                 fmt::format("its type changes from {} to {}{}", schema_.types[before.type].name,
                             now.kind == FieldKind::Device ? "device " : "", program_.typeName(now.type)));
  }

  bool keepsDevice(size_t stored, size_t member) const {
    const FieldId field = matching_.fieldFor(stored, member);
    if (field == kNone) return false;
    const Type& now = program_.types[program_.classes[matching_.classFor(stored)].fields[field].type];
    const ClassId device = matching_.classOnceNamed(schema_.types[schema_.classes[stored].members[member].type].name);
    return now.kind == TypeKind::Object && device != kNone && program_.isA(device, now.declaration);
  }

  void findDroppedObjects() {
    for (size_t stored = 0; stored < rosters_.size(); ++stored) {
      const Roster& roster = rosters_[stored];
      if (matching_.classFor(stored) == kNone && !roster.ids.empty()) {
        losses_.note(schema_.classes[stored].name,
                     fmt::format("the class is gone, and the game has {} of it", roster.ids.size()));
        droppedIds_.insert(droppedIds_.end(), roster.ids.begin(), roster.ids.end());
      }
      for (size_t member = 0; member < roster.devices.size(); ++member) {
        if (roster.devices[member].empty() || keepsDevice(stored, member)) continue;
        noteLostMember(stored, member);
        std::ranges::copy_if(roster.devices[member], std::back_inserter(droppedIds_),
                             [](int64_t id) { return id >= 0; });
      }
    }
    includeDevices(droppedIds_, rosters_);
  }

  void createObjects() {
    for (size_t stored = 0; stored < rosters_.size(); ++stored) {
      std::vector<vm::Ref>& objects = objects_.emplace_back();
      objects.reserve(rosters_[stored].ids.size());
      for (const int64_t id : rosters_[stored].ids) {
        const bool dropped = std::ranges::binary_search(droppedIds_, id);
        objects.push_back(dropped ? vm::kNull : world_.restoreObject(matching_.classFor(stored), id));
      }
    }
  }

  void readClass(size_t stored, ValueReader& values, const ObjectIndex& index) {
    const std::vector<StoredMember>& members = schema_.classes[stored].members;
    std::vector<FieldId> filled;
    for (size_t member = 0; member < members.size() && !objects_[stored].empty(); ++member) {
      const bool isDevice = members[member].role == Role::Device;
      if (isDevice ? linkDevices(stored, member, index) : readColumn(stored, member, values)) {
        filled.push_back(matching_.fieldFor(stored, member));
      }
    }
    if (matching_.classFor(stored) == kNone) return;
    nestStates(stored, filled);
    for (const Device& device : program_.classes[matching_.classFor(stored)].devices) {
      if (std::ranges::find(filled, device.field) != filled.end()) continue;
      for (const vm::Ref object : objects_[stored]) {
        if (object != vm::kNull) missingDevices_.emplace_back(object, device.field);
      }
    }
  }

  /// An inner state that is new follows its outer one. An old one may have been put inside a state that is not active.
  void nestStates(size_t stored, const std::vector<FieldId>& filled) {
    const std::vector<State>& states = program_.classes[matching_.classFor(stored)].states;
    for (const State& state : states) {
      if (state.outer == kNone) continue;
      const bool isNew = std::ranges::find(filled, state.field) == filled.end();
      for (const vm::Ref object : objects_[stored]) {
        if (object == vm::kNull) continue;
        const bool outerIsActive = world_.inState(object, state.outer);
        if (!isNew && (outerIsActive || world_.stored(object, state.field) == 0)) continue;
        if (!isNew && state.condition == kNone) noteLostState(stored, state.field);
        world_.restoreField(object, state.field, static_cast<vm::Slot>(state.initial && outerIsActive));
      }
    }
  }

  void noteLostState(size_t stored, FieldId field) {
    size_t member = 0;
    while (matching_.fieldFor(stored, member) != field) ++member;
    losses_.note(nameOf(stored, member), "the state is active, but is now inside one that is not");
  }

  bool linkDevices(size_t stored, size_t member, const ObjectIndex& index) {
    if (!keepsDevice(stored, member)) return false;
    const FieldId field = matching_.fieldFor(stored, member);
    const Type& type = program_.types[program_.classes[matching_.classFor(stored)].fields[field].type];
    for (size_t row = 0; row < objects_[stored].size(); ++row) {
      const vm::Ref device = index.find(rosters_[stored].devices[member][row]);
      if (objects_[stored][row] == vm::kNull || device == vm::kNull) continue;
      if (!program_.isA(world_.classOf(device), type.declaration)) {
        throw BadState(nameOf(stored, member) + " is a device of the wrong class");
      }
      world_.restoreField(objects_[stored][row], field, device);
    }
    return true;
  }

  /// False if the rules have no place for it.
  bool readColumn(size_t stored, size_t member, ValueReader& values) {
    const uint32_t before = schema_.classes[stored].members[member].type;
    const FieldId field = matching_.fieldFor(stored, member);
    const Field* now = field == kNone ? nullptr : &program_.classes[matching_.classFor(stored)].fields[field];
    const bool onHeap = schema_.types[before].onHeap();
    if (now == nullptr || now->kind == FieldKind::Device || !values.fits(before, now->type)) {
      noteLostMember(stored, member);
      for (size_t left = objects_[stored].size(); left > 0; --left) {
        if (!onHeap || reader_.count() != 0) values.skip(before);
      }
      return false;
    }
    values.beginAttribute(nameOf(stored, member));
    std::optional<vm::Value> shared;
    for (const vm::Ref object : objects_[stored]) {
      if (onHeap && reader_.count() != 0) shared = values.read(before, now->type);
      if (onHeap && !shared) throw BadState("a column begins by repeating a value");
      const std::optional<vm::Slot> value = onHeap ? shared->slot() : values.readPlain(before, now->type);
      if (value && object != vm::kNull) world_.restoreField(object, field, *value);
    }
    return true;
  }

  host::Session& session_;
  vm::World& world_;
  const Program& program_;
  Losses& losses_;
  Reader reader_;
  Schema schema_;
  Matching matching_;
  std::vector<Roster> rosters_;
  std::vector<int64_t> droppedIds_;
  /// Like the rosters' ids; null for an object that is dropped.
  std::vector<std::vector<vm::Ref>> objects_;
  std::vector<std::pair<vm::Ref, FieldId>> missingDevices_;
};

/// Returns the devices that the rules have and the snapshot lacks.
std::vector<std::pair<vm::Ref, FieldId>> readInto(host::Session& session, std::string_view bytes, Losses& losses) {
  try {
    Restorer restorer(session, bytes, losses);
    restorer.run();
    return restorer.takeMissingDevices();
  } catch (const vm::Fault& fault) {
    if (fault.outOfMemory) throw;
    throw BadState(fault.what());
  }
}

}  // namespace

void restore(host::Session& session, std::string_view bytes) {
  Losses losses;
  try {
    if (!readInto(session, bytes, losses).empty()) throw BadState("it lacks a device that its rules have");
  } catch (const DataLoss&) {
    const auto& [name, cause] = *losses.all().begin();
    throw BadState(fmt::format("it does not fit its rules ({}: {})", name, cause));
  }
}

void upgrade(host::Session& session, std::string_view bytes, Losses& losses) {
  session.reconcile(readInto(session, bytes, losses));
}

}  // namespace pbml::snapshot
