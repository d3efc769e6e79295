#pragma once

#include <string>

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

void appendJsonString(std::string& json, std::string_view text);

/// Puts ", " before every item but the first.
class Commas {
 public:
  explicit Commas(std::string& json) : json_(json) {}

  void item() { json_ += std::exchange(separator_, ", "); }
  void key(std::string_view name) {
    item();
    appendJsonString(json_, name);
    json_ += ": ";
  }

 private:
  std::string& json_;
  std::string_view separator_;
};

template <typename Value>
void appendRecord(std::string& json, const Value& value) {
  Commas commas(json);
  if constexpr (std::same_as<Value, bool>) {
    json += value ? "true" : "false";
  } else if constexpr (std::integral<Value>) {
    json += std::to_string(value);
  } else if constexpr (std::same_as<Value, std::string>) {
    appendJsonString(json, value);
  } else if constexpr (std::is_enum_v<Value>) {
    appendJsonString(json, nameOfValue(value));
  } else if constexpr (OptionalValue<Value>) {
    if (value) return appendRecord(json, *value);
    json += "null";
  } else if constexpr (ListValue<Value>) {
    json += '[';
    for (const auto& item : value) {
      commas.item();
      appendRecord(json, item);
    }
    json += ']';
  } else {
    json += '{';
    visitFields(value, [&](std::string_view name, const auto& field) {
      commas.key(name);
      appendRecord(json, field);
    });
    json += '}';
  }
}

/// A field that the JSON leaves out keeps the value it has.
template <typename Value>
void parseRecord(const JsonView& json, Value& value) {
  if constexpr (std::same_as<Value, bool>) {
    value = json.boolean();
  } else if constexpr (std::integral<Value>) {
    value = json.integer();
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
