#pragma once

#include <bit>
#include <map>
#include <string>

#include "core/json/writer.hpp"
#include "host/engine/snapshot/json_view.hpp"
#include "host/engine/snapshot/records.hpp"

namespace pbml::snapshot {

/// Whether a `when` member's condition held when it was last tested. Code cannot name these, so a dump lists the ones
/// that hold apart from the attributes.
struct TriggerRecord {
  int64_t object = 0;
  std::string name;
};

/// The part of a seat that bears on later turns.
struct PlayerRecord {
  int64_t id = 0;
  std::string name;
  bool bot = false;
  std::vector<host::OrderRecord> standing;
  std::optional<std::vector<std::string>> stops;
};

PBML_RECORD(TriggerRecord, object, name)
PBML_RECORD(PlayerRecord, id, name, bot, standing, stops)

template <typename Value>
concept MapValue = std::same_as<Value, std::map<typename Value::key_type, typename Value::mapped_type>>;

/// Leaves out a field that format 1 lacks while it is empty, so that a game which makes no use of it dumps as it did.
template <typename Record, typename Visit>
void visitFieldsToDump(const Record& record, Visit visit) {
  size_t index = 0;
  visitFields(record, [&]<typename Field>(std::string_view name, const Field& field) {
    bool isEmpty = false;
    if constexpr (ListValue<Field>) isEmpty = field.empty();
    if constexpr (std::integral<Field> || OptionalValue<Field>) isEmpty = !field;
    if (index++ < kFieldsInFormat1<Record> || !isEmpty) visit(name, field);
  });
}

template <typename Value>
void writeRecord(JsonWriter& json, const Value& value) {
  if constexpr (std::integral<Value> || std::same_as<Value, std::string>) {
    json.value(value);
  } else if constexpr (std::same_as<Value, double>) {
    // A float is kept as its bits, since JSON has no infinity.
    json.value(std::bit_cast<int64_t>(value));
  } else if constexpr (MapValue<Value>) {
    json.list(value, [&](const auto& entry) {
      json.list([&] {
        writeRecord(json, entry.first);
        writeRecord(json, entry.second);
      });
    });
  } else if constexpr (std::is_enum_v<Value>) {
    json.value(nameOfValue(value));
  } else if constexpr (OptionalValue<Value>) {
    value ? writeRecord(json, *value) : json.null();
  } else if constexpr (ListValue<Value>) {
    json.list(value, [&](const auto& item) { writeRecord(json, item); });
  } else {
    json.object([&] {
      visitFieldsToDump(value, [&](std::string_view name, const auto& field) { writeRecord(json.key(name), field); });
    });
  }
}

/// A field that the JSON leaves out keeps the value it has.
template <typename Value>
void parseRecord(const JsonView& json, Value& value) {
  if constexpr (std::same_as<Value, bool>) {
    value = json.boolean();
  } else if constexpr (std::integral<Value>) {
    value = static_cast<Value>(json.integer());
  } else if constexpr (std::same_as<Value, double>) {
    value = std::bit_cast<double>(json.integer());
  } else if constexpr (MapValue<Value>) {
    value.clear();
    json.forEachItem([&](const JsonView& entry) {
      if (entry.size() != 2) entry.fail("expected a key and a value");
      typename Value::key_type key{};
      parseRecord(entry.at(0), key);
      parseRecord(entry.at(1), value[key]);
    });
  } else if constexpr (std::same_as<Value, std::string>) {
    value = json.text();
  } else if constexpr (std::is_enum_v<Value>) {
    if (!findValue(json.text(), value)) json.fail("unknown value `" + json.text() + "`");
  } else if constexpr (OptionalValue<Value>) {
    value.reset();
    if (!json.isNull()) parseRecord(json, value.emplace());
  } else if constexpr (ListValue<Value>) {
    value.clear();
    for (size_t index = 0; index < json.size(); ++index) parseRecord(json.at(index), value.emplace_back());
  } else {
    std::vector<std::string_view> names;
    visitFields(value, [&](std::string_view name, auto& field) {
      names.push_back(name);
      if (const std::optional<JsonView> member = json.find(name)) parseRecord(*member, field);
    });
    json.allowOnly(names);
  }
}

}  // namespace pbml::snapshot
