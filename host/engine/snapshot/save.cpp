#include <fmt/core.h>

#include <bit>
#include <optional>

#include <fmt/format.h>
#include <span>
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/record_bytes.hpp"
#include "host/engine/snapshot/schema.hpp"
#include "host/engine/snapshot/snapshot.hpp"
#include "vm/value/fault.hpp"
#include "vm/value/memory.hpp"
#include "vm/value/view.hpp"

namespace pbml::snapshot {
namespace {

/// Compares a value with `other`, more strictly than `==`, which takes -0.0 for 0.0.
struct IdentityTest {
  vm::ValueView other;

  static bool holds(vm::ValueView left, vm::ValueView right) {
    return left.slot() == right.slot() || left.visit(IdentityTest{right});
  }

  // These values are all in their slots, which differ.
  static bool integer(int64_t /*number*/) { return false; }
  static bool real(double /*number*/) { return false; }
  static bool boolean(bool /*truth*/) { return false; }
  static bool enumValue(vm::EnumValue /*value*/) { return false; }
  static bool object(vm::Ref /*reference*/) { return false; }

  bool string(std::string_view text) const { return text == other.asString(); }

  bool list(vm::ListView items) const {
    const vm::ListView others = other.asList();
    bool same = items.size() == others.size();
    for (size_t index = 0; same && index < items.size(); ++index) same = holds(items[index], others[index]);
    return same;
  }

  bool map(vm::MapView entries) const {
    const vm::MapView others = other.asMap();
    if (entries.size() != others.size()) return false;
    bool same = true;
    entries.forEach([&](vm::ValueView key, vm::ValueView value) {
      const std::optional<vm::ValueView> match = same ? others.find(key) : std::nullopt;
      same = match && holds(value, *match);
    });
    return same;
  }

  bool record(vm::StructView fields) const {
    const vm::StructView others = other.asStruct();
    bool same = true;
    for (size_t index = 0; same && index < fields.size(); ++index) {
      same = holds(fields[index].value, others[index].value);
    }
    return same;
  }
};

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

  // These visit a value.

  void integer(int64_t number) { writer_.integer(number); }
  void real(double number) { writer_.word(std::bit_cast<uint64_t>(number)); }
  void boolean(bool truth) { writer_.count(truth ? 1 : 0); }
  void enumValue(vm::EnumValue value) { writer_.count(value.ordinal); }
  void object(vm::Ref reference) { writer_.count(static_cast<uint64_t>(world_.idOf(reference) + 1)); }

  void string(std::string_view text) {
    account(text.size());
    writer_.text(text);
  }

  void list(vm::ListView items) {
    beginParts(items.size(), 1);
    for (const vm::ValueView item : items) item.visit(*this);
  }

  void map(vm::MapView entries) {
    beginParts(entries.size(), 2);
    entries.forEach([&](vm::ValueView key, vm::ValueView value) {
      key.visit(*this);
      value.visit(*this);
    });
  }

  void record(vm::StructView fields) {
    beginParts(fields.size(), 1);
    for (const vm::FieldView field : fields) field.value.visit(*this);
  }

 private:
  void writeColumn(std::span<const vm::Ref> objects, const vm::Slot* column, TypeId type) {
    const auto valueOf = [&](vm::Ref object) { return vm::ValueView(program_, type, column[vm::rowOf(object)]); };
    if (!program_.types[type].onHeap()) {
      for (const vm::Ref object : objects) valueOf(object).visit(*this);
      return;
    }
    // Objects that share a large default must not each get a copy of it.
    std::optional<vm::ValueView> previous;
    for (const vm::Ref object : objects) {
      const vm::ValueView value = valueOf(object);
      const bool repeats = previous && IdentityTest::holds(*previous, value);
      writer_.count(repeats ? 0 : 1);
      if (!repeats) value.visit(*this);
      previous = value;
    }
  }

  void beginParts(size_t count, size_t slotsOfEach) {
    account(count * slotsOfEach * sizeof(vm::Slot));
    writer_.count(count);
  }

  /// Values that share parts in memory are read back with a copy of each, for which there must be room.
  void account(size_t bytes) {
    if (bytes == 0) return;
    unsharedBytes_ += sizeof(vm::Cell) + bytes;
    if (unsharedBytes_ > vm::memory::currentLimit()) {
      throw vm::Fault(Code::Limit, "written out in full, the game's values need more memory than --max-memory allows");
    }
  }

  Writer& writer_;
  const vm::World& world_;
  const Program& program_;
  size_t unsharedBytes_ = 0;
};

}  // namespace

host::SessionState asInFormat1(host::SessionState state) {
  for (host::Seat& seat : state.seats) {
    for (std::vector<host::OrderRecord>* records : {&seat.standing, &seat.orders}) {
      for (host::OrderRecord& record : *records) {
        record.boundNames.clear();
        record.renumberedLine = 0;
      }
    }
  }
  return state;
}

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
