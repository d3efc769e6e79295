#include "host/engine/snapshot/dump.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text/format_float.hpp"
#include "host/engine/snapshot/checkpoint.hpp"
#include "host/engine/snapshot/record_json.hpp"
#include "vm/value/compare.hpp"
#include "vm/value/list.hpp"
#include "vm/value/map.hpp"
#include "vm/value/string.hpp"

namespace pbml::snapshot {
namespace {

class Dumper {
 public:
  Dumper(const host::Session& session, const std::function<void(std::string_view)>& write)
      : session_(session), world_(session.game().world()), program_(world_.program()), write_(write) {}

  void run() {
    const CheckpointRecord checkpoint = recordCheckpoint(session_.game());
    json_ = "{\"format\": " + std::to_string(kDumpFormat) + ", \"turn\": " + std::to_string(checkpoint.turn);
    const ObjectIndex index(world_);
    appendSection("objects", index.all(), [&](vm::Ref object) { appendObject(object); });
    appendPart("triggers", triggers_);
    appendPart("players", players());
    visitFields(checkpoint, [&](std::string_view name, const auto& field) {
      if (name != "turn") this->appendPart(name, field);
    });
    write_(json_ + "}\n");
  }

 private:
  void appendKeyOfPart(std::string_view name) {
    json_ += ",\n ";
    Commas(json_).key(name);
  }

  template <typename Value>
  void appendPart(std::string_view name, const Value& value) {
    if constexpr (ListValue<Value>) {
      appendSection(name, value, [&](const auto& item) { appendRecord(json_, item); });
    } else {
      appendKeyOfPart(name);
      appendRecord(json_, value);
    }
  }

  /// A list with an item on each line.
  void appendSection(std::string_view name, const auto& items, const auto& appendItem) {
    appendKeyOfPart(name);
    json_ += '[';
    std::string_view separator = "\n  ";
    for (const auto& item : items) {
      json_ += std::exchange(separator, ",\n  ");
      appendItem(item);
      flushIfLong();
    }
    json_ += items.empty() ? "]" : "\n ]";
  }

  void flushIfLong() {
    constexpr size_t kPieceBytes = size_t{64} << 10U;
    if (json_.size() < kPieceBytes) return;
    write_(json_);
    json_.clear();
  }

  std::vector<PlayerRecord> players() const {
    std::vector<PlayerRecord> records;
    for (const host::Seat& seat : session_.seats()) {
      records.push_back({seat.playerId, seat.name, seat.bot, seat.standing, seat.stops});
    }
    return records;
  }

  void appendObject(vm::Ref object) {
    const Class& declaration = world_.declarationOf(object);
    json_ += "{\"id\": " + std::to_string(world_.idOf(object)) + ", \"class\": ";
    appendJsonString(json_, declaration.name);
    json_ += ", \"parent\": ";
    appendValue(kAnyObjectType, world_.stored(object, kParentField));
    json_ += ", \"owner\": ";
    appendValue(kAnyObjectType, world_.stored(object, kOwnerField));
    json_ += ", \"attributes\": {";
    Commas commas(json_);
    for (FieldId id = kOwnerField + 1; id < declaration.fields.size(); ++id) {
      const Field& field = declaration.fields[id];
      if (field.kind != FieldKind::Trigger) {
        commas.key(field.name);
        appendValue(field.type, world_.stored(object, id));
      } else if (world_.stored(object, id) != 0) {
        triggers_.push_back({world_.idOf(object), field.name});
      }
    }
    json_ += "}}";
  }

  void appendValue(TypeId id, vm::Slot value, int depth = 0) {
    vm::checkValueDepth(depth);
    const Type& type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Void:
      case TypeKind::Int: json_ += std::to_string(value); break;
      case TypeKind::Float: json_ += formatFloat(vm::asFloat(value)); break;
      case TypeKind::Boolean: json_ += value != 0 ? "true" : "false"; break;
      case TypeKind::Object: json_ += value == vm::kNull ? "null" : std::to_string(world_.idOf(value)); break;
      case TypeKind::Enum:
        return appendJsonString(json_, program_.enums[type.declaration].values[static_cast<size_t>(value)]);
      case TypeKind::String: return appendJsonString(json_, vm::asText(value));
      case TypeKind::List: return appendList(type, value, depth + 1);
      case TypeKind::Map: return appendMap(type, value, depth + 1);
      case TypeKind::Struct: return appendStruct(program_.structs[type.declaration], value, depth + 1);
    }
  }

  void appendList(const Type& type, vm::Slot list, int depth) {
    Commas commas(json_);
    json_ += '[';
    for (const vm::Slot item : vm::itemsOf(list)) {
      commas.item();
      appendValue(type.element, item, depth);
      flushIfLong();
    }
    json_ += ']';
  }

  void appendMap(const Type& type, vm::Slot map, int depth) {
    const vm::Local ordered = vm::inKeyOrder(map);
    Commas commas(json_);
    json_ += '[';
    for (const vm::MapEntry& entry : vm::entriesOf(*ordered)) {
      commas.item();
      json_ += '[';
      appendValue(type.key, entry.key, depth);
      json_ += ", ";
      appendValue(type.element, entry.value, depth);
      json_ += ']';
      flushIfLong();
    }
    json_ += ']';
  }

  void appendStruct(const Struct& declaration, vm::Slot record, int depth) {
    Commas commas(json_);
    json_ += '{';
    for (size_t index = 0; index < declaration.fields.size(); ++index) {
      commas.key(declaration.fields[index].name);
      appendValue(declaration.fields[index].type, vm::itemsOf(record)[index], depth);
    }
    json_ += '}';
  }

  const host::Session& session_;
  const vm::World& world_;
  const Program& program_;
  const std::function<void(std::string_view)>& write_;
  std::string json_;
  std::vector<TriggerRecord> triggers_;
};

}  // namespace

void appendJsonString(std::string& json, std::string_view text) {
  const auto needsEscape = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
  if (std::ranges::any_of(text, needsEscape)) {
    json += nlohmann::json(text).dump();
  } else {
    json.append("\"").append(text).append("\"");
  }
}

void dump(const host::Session& session, const std::function<void(std::string_view)>& write) {
  Dumper(session, write).run();
}

}  // namespace pbml::snapshot
