#include <fmt/core.h>

#include <algorithm>

#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/record_bytes.hpp"
#include "host/engine/snapshot/schema.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/memory.hpp"
#include "vm/value/string.hpp"

namespace pbml::snapshot {
namespace {

class ObjectWriter {
 public:
  ObjectWriter(Writer& writer, const vm::World& world) : writer_(writer), world_(world), program_(world.program()) {}

  /// Ids and devices come first, so that a reader knows which objects it keeps before it creates any.
  void writeRoster(ClassId type) {
    const std::span<const vm::Ref> objects = world_.live(type);
    writer_.count(objects.size());
    int64_t previous = -1;
    for (const vm::Ref object : objects) {
      writer_.count(static_cast<uint64_t>(world_.idOf(object) - previous - 1));
      previous = world_.idOf(object);
    }
    writeColumns(type, true);
  }

  void writeColumns(ClassId type, bool devices) {
    const std::vector<Field>& fields = program_.classes[type].fields;
    for (FieldId field = 0; field < fields.size(); ++field) {
      if ((fields[field].kind == FieldKind::Device) != devices) continue;
      try {
        writeColumn(world_.live(type), world_.storedColumn(type, field), fields[field].type);
      } catch (const vm::Fault& fault) {
        throw vm::Fault(
            Code::Limit,
            fmt::format("`{}.{}` cannot be saved: {}", program_.classes[type].name, fields[field].name, fault.what()),
            fields[field].span);
      }
    }
  }

 private:
  void writeColumn(std::span<const vm::Ref> objects, const vm::Slot* column, TypeId type) {
    const Type& declared = program_.types[type];
    if (!declared.onHeap()) {
      for (const vm::Ref object : objects) writePlain(declared.kind, column[vm::rowOf(object)]);
      return;
    }
    // Objects that share a large default must not each get a copy of it.
    const vm::Slot* previous = nullptr;
    for (const vm::Ref object : objects) {
      const vm::Slot& value = column[vm::rowOf(object)];
      const bool repeats = previous != nullptr && isIdentical(type, *previous, value, 0);
      writer_.count(repeats ? 0 : 1);
      if (!repeats) writeValue(type, value, 0);
      previous = &value;
    }
  }

  void writePlain(TypeKind kind, vm::Slot value) {
    switch (kind) {
      case TypeKind::Int: return writer_.integer(value);
      case TypeKind::Float: return writer_.word(static_cast<uint64_t>(value));
      case TypeKind::Object: return writer_.count(static_cast<uint64_t>(world_.idOf(value) + 1));
      default: return writer_.count(static_cast<uint64_t>(value));
    }
  }

  void writeValue(TypeId id, vm::Slot value, int depth) {
    vm::checkValueDepth(depth);
    const Type& type = program_.types[id];
    if (!type.onHeap()) return writePlain(type.kind, value);
    account(type, value);
    if (type.kind == TypeKind::String) return writer_.text(vm::asText(value));
    writer_.count(vm::sizeOf(value));
    if (type.kind == TypeKind::Map) {
      const vm::Local ordered = vm::inKeyOrder(value);
      for (const vm::MapEntry& entry : vm::entriesOf(*ordered)) {
        writeValue(type.key, entry.key, depth + 1);
        writeValue(type.element, entry.value, depth + 1);
      }
      return;
    }
    const std::span<const vm::Slot> items = vm::itemsOf(value);
    for (size_t index = 0; index < items.size(); ++index) writeValue(itemType(type, index), items[index], depth + 1);
  }

  /// Values that share parts in memory are read back with a copy of each, for which there must be room.
  void account(const Type& type, vm::Slot cell) {
    if (cell == 0) return;
    const size_t slots = type.kind == TypeKind::Map ? 2 : 1;
    unsharedBytes_ +=
        sizeof(vm::Cell) + vm::sizeOf(cell) * (type.kind == TypeKind::String ? 1 : slots * sizeof(vm::Slot));
    if (unsharedBytes_ > vm::memory::currentLimit()) {
      throw vm::Fault(Code::Limit, "written out in full, the game's values need more memory than --max-memory allows");
    }
  }

  TypeId itemType(const Type& type, size_t index) const {
    return type.kind == TypeKind::List ? type.element : program_.structs[type.declaration].fields[index].type;
  }

  /// Stricter than `==`, which takes -0.0 for 0.0.
  bool isIdentical(TypeId id, vm::Slot left, vm::Slot right, int depth) const {
    const Type& type = program_.types[id];
    if (left == right || !type.onHeap()) return left == right;
    if (type.kind == TypeKind::String) return vm::asText(left) == vm::asText(right);
    if (vm::sizeOf(left) != vm::sizeOf(right)) return false;
    vm::checkValueDepth(depth);
    if (type.kind == TypeKind::Map) {
      return std::ranges::all_of(vm::entriesOf(left), [&](const vm::MapEntry& entry) {
        const vm::MapEntry* other = vm::findEntry(right, entry.key);
        return other != nullptr && isIdentical(type.element, entry.value, other->value, depth + 1);
      });
    }
    for (size_t index = 0; index < vm::sizeOf(left); ++index) {
      if (!isIdentical(itemType(type, index), vm::itemsOf(left)[index], vm::itemsOf(right)[index], depth + 1)) {
        return false;
      }
    }
    return true;
  }

  Writer& writer_;
  const vm::World& world_;
  const Program& program_;
  size_t unsharedBytes_ = 0;
};

}  // namespace

std::string save(const host::Session& session) {
  const Program& program = session.rules().program();
  Writer writer;
  writeSchema(writer, describe(program));
  ObjectWriter objects(writer, session.game().world());
  for (ClassId type = 0; type < program.classes.size(); ++type) objects.writeRoster(type);
  for (ClassId type = 0; type < program.classes.size(); ++type) objects.writeColumns(type, false);
  writeRecord(writer, recordCheckpoint(session.game()));
  writeRecord(writer, session.state());
  return writer.finish();
}

}  // namespace pbml::snapshot
