#include "host/engine/snapshot/dump.hpp"

#include "core/json/writer.hpp"
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/record_json.hpp"
#include "host/engine/snapshot/value_writer.hpp"
#include "vm/world/stored_value.hpp"

namespace pbml::snapshot {
namespace {

class Dumper {
 public:
  Dumper(const host::Session& session, const std::function<void(std::string_view)>& write)
      : session_(session), world_(session.game().world()), write_(write) {}

  void run() {
    const CheckpointRecord checkpoint = recordCheckpoint(session_.game());
    const ObjectIndex index(world_);
    json_.object([&] {
      json_.member("format", kDumpFormat);
      json_.member("turn", checkpoint.turn);
      writeLines("objects", index.all(), [&](vm::Ref object) { writeObject(object); });
      writePart("triggers", triggers_);
      writePart("players", players());
      visitFieldsToDump(checkpoint, [&](std::string_view name, const auto& field) {
        if (name != "turn") this->writePart(name, field);
      });
    });
    write_(text_ + '\n');
  }

 private:
  void writeMember(std::string_view name, vm::ValueView value) {
    writeValue(json_.key(name), world_, value, [this] { flushIfLong(); });
  }

  template <typename Value>
  void writePart(std::string_view name, const Value& value) {
    if constexpr (ListValue<Value>) {
      writeLines(name, value, [&](const auto& item) { writeRecord(json_, item); });
    } else {
      json_.breakLine();
      writeRecord(json_.key(name), value);
    }
  }

  /// Writes a list with an item on each line.
  void writeLines(std::string_view name, const auto& items, const auto& writeItem) {
    json_.breakLine();
    json_.key(name).listOfLines(
        items,
        [&](const auto& item) {
          writeItem(item);
          flushIfLong();
        },
        JsonLayout::Spaced);
  }

  void flushIfLong() {
    constexpr size_t kPieceBytes = size_t{64} << 10U;
    if (text_.size() < kPieceBytes) return;
    write_(text_);
    text_.clear();
  }

  std::vector<PlayerRecord> players() const {
    std::vector<PlayerRecord> records;
    for (const host::Seat& seat : session_.seats()) {
      records.push_back({seat.playerId, seat.name, seat.bot, seat.standing, seat.stops});
    }
    return records;
  }

  void writeObject(vm::Ref object) {
    json_.object([&] {
      json_.member("id", world_.idOf(object));
      json_.member("class", world_.declarationOf(object).name);
      writeMember("parent", vm::storedValue(world_, object, kParentField));
      writeMember("owner", vm::storedValue(world_, object, kOwnerField));
      json_.key("attributes").object([&] { writeAttributes(object); });
    });
  }

  void writeAttributes(vm::Ref object) {
    const std::vector<Field>& fields = world_.declarationOf(object).fields;
    for (FieldId id = kOwnerField + 1; id < fields.size(); ++id) {
      const vm::ValueView value = vm::storedValue(world_, object, id);
      if (fields[id].kind != FieldKind::Trigger) {
        writeMember(fields[id].name, value);
      } else if (value.asBoolean()) {
        triggers_.push_back({world_.idOf(object), fields[id].name});
      }
    }
  }

  const host::Session& session_;
  const vm::World& world_;
  const std::function<void(std::string_view)>& write_;
  std::string text_;
  JsonWriter json_{text_, JsonLayout::Spaced, 1};
  std::vector<TriggerRecord> triggers_;
};

}  // namespace

void dump(const host::Session& session, const std::function<void(std::string_view)>& write) {
  Dumper(session, write).run();
}

}  // namespace pbml::snapshot
