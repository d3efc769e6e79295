#pragma once

#include <algorithm>
#include <map>

#include <span>
#include "host/engine/knowledge/observe.hpp"
#include "vm/value/view.hpp"

namespace pbml::host {

/// Copies a value without what it says of unknown objects: a reference to one is null, and a map has no such key.
class ValueCensor {
 public:
  using Kind = ShownValue::Kind;

  /// `seen` is in ascending order. Without it, the game is asked about each object.
  ValueCensor(vm::Game& game, const Knower& knower, const std::vector<vm::Ref>* seen, ShownMemory& memory)
      : game_(game), knower_(knower), seen_(seen), memory_(memory) {}

  std::optional<int64_t> idIfKnown(vm::Ref reference) const {
    if (reference == vm::kNull) return std::nullopt;
    const int64_t id = game_.world().numberOf(reference);
    const bool isSeen =
        seen_ != nullptr ? std::ranges::binary_search(*seen_, reference) : game_.sees(knower_.player, reference);
    return isSeen || knower_.recollectionOf(id) != nullptr ? std::optional(id) : std::nullopt;
  }

  static ShownValue integer(int64_t number) { return {.kind = Kind::Int, .integer = number}; }
  static ShownValue real(double number) { return {.kind = Kind::Float, .real = number}; }
  static ShownValue boolean(bool truth) { return {.kind = Kind::Boolean, .integer = truth ? 1 : 0}; }
  ShownValue enumValue(vm::EnumValue value) { return {.kind = Kind::Enum, .text = memory_.keep(value.name)}; }
  ShownValue string(std::string_view text) { return {.kind = Kind::String, .text = memory_.keep(text)}; }

  ShownValue object(vm::Ref reference) const {
    const std::optional<int64_t> id = idIfKnown(reference);
    return id ? ShownValue{.kind = Kind::Object, .integer = *id} : ShownValue{};
  }

  ShownValue list(vm::ListView items) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(items.size());
    for (size_t index = 0; index < items.size(); ++index) shown[index] = items[index].visit(*this);
    return {.kind = Kind::List, .items = shown};
  }

  ShownValue map(vm::MapView entries) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(2 * entries.size());
    size_t count = 0;
    entries.forEach([&](vm::ValueView key, vm::ValueView value) {
      const ShownValue shownKey = key.visit(*this);
      if (shownKey.kind == Kind::Null) return;
      shown[count++] = shownKey;
      shown[count++] = value.visit(*this);
    });
    // The rules' order of keys would tell which object was made first.
    if (game_.program().hidesIds() && count != 0 && shown.front().kind == Kind::Object)
      sortByNumber(shown.first(count));
    return {.kind = Kind::Map, .items = shown.first(count)};
  }

  ShownValue record(vm::StructView fields) {
    const std::span<ShownValue> shown = memory_.allocate<ShownValue>(2 * fields.size());
    size_t count = 0;
    for (const vm::FieldView field : fields) {
      shown[count++] = string(field.name);
      shown[count++] = field.value.visit(*this);
    }
    return {.kind = Kind::Struct, .items = shown};
  }

 private:
  static void sortByNumber(std::span<ShownValue> entries) {
    std::map<int64_t, ShownValue> values;
    for (size_t index = 0; index < entries.size(); index += 2) values[entries[index].integer] = entries[index + 1];
    for (size_t index = 0; const auto& [id, value] : values) {
      entries[index++].integer = id;
      entries[index++] = value;
    }
  }

  vm::Game& game_;
  const Knower& knower_;
  const std::vector<vm::Ref>* seen_;
  ShownMemory& memory_;
};

}  // namespace pbml::host
