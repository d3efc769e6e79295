#pragma once

#include "host/engine/snapshot/errors.hpp"
#include "host/engine/snapshot/records.hpp"
#include "host/engine/snapshot/stream.hpp"

namespace pbml::snapshot {

template <typename Value>
void writeRecord(Writer& writer, const Value& value) {
  if constexpr (std::integral<Value>) {
    writer.integer(value);
  } else if constexpr (std::same_as<Value, std::string>) {
    writer.text(value);
  } else if constexpr (std::is_enum_v<Value>) {
    writer.text(nameOfValue(value));
  } else if constexpr (OptionalValue<Value>) {
    writer.count(value ? 1 : 0);
    if (value) writeRecord(writer, *value);
  } else if constexpr (ListValue<Value>) {
    writer.count(value.size());
    for (const auto& item : value) writeRecord(writer, item);
  } else {
    visitFields(value, [&](std::string_view /*name*/, const auto& field) { writeRecord(writer, field); });
  }
}

template <typename Value>
void readRecord(Reader& reader, Value& value) {
  if constexpr (std::integral<Value>) {
    value = static_cast<Value>(reader.integer());
  } else if constexpr (std::same_as<Value, std::string>) {
    value = reader.text();
  } else if constexpr (std::is_enum_v<Value>) {
    if (!findValue(reader.text(), value)) throw BadState("it has a vote or an order of an unknown kind");
  } else if constexpr (OptionalValue<Value>) {
    if (reader.count() != 0) readRecord(reader, value.emplace());
  } else if constexpr (ListValue<Value>) {
    for (uint64_t left = reader.count(); left > 0; --left) readRecord(reader, value.emplace_back());
  } else {
    size_t fieldsLeft = reader.format() == 1 ? kFieldsInFormat1<Value> : SIZE_MAX;
    visitFields(value, [&]<typename Field>(std::string_view /*name*/, Field& field) {
      if (fieldsLeft == 0) return;
      --fieldsLeft;
      // A memory's string holds bytes, which are checked when they are used.
      if constexpr (std::same_as<Value, host::Recollection> && std::same_as<Field, std::string>) {
        field = reader.bytes();
      } else {
        readRecord(reader, field);
      }
    });
  }
}

}  // namespace pbml::snapshot
