#include "host/html/attributes.hpp"

#include <algorithm>

namespace pbml::html {
namespace {

const ShownValue* valueOfKind(const ShownObject& object, std::string_view name, ShownValue::Kind kind) {
  const ShownValue* value = valueOf(object, name);
  return value != nullptr && value->kind == kind ? value : nullptr;
}

}  // namespace

const ShownValue* valueOf(const ShownObject& object, std::string_view name) {
  OnwardSearch search;
  return valueOf(object, name, search);
}

const ShownValue* valueOf(const ShownObject& object, std::string_view name, OnwardSearch& search) {
  const auto found = search.find(object.attributes, name, &ShownAttribute::name);
  return found == object.attributes.end() ? nullptr : &found->value;
}

std::optional<double> numberOf(const ShownObject& object, std::string_view name) {
  const ShownValue* value = valueOf(object, name);
  if (value != nullptr && value->kind == ShownValue::Kind::Int) return static_cast<double>(value->integer);
  if (value != nullptr && value->kind == ShownValue::Kind::Float) return value->real;
  return std::nullopt;
}

std::string_view textOf(const ShownObject& object, std::string_view name) {
  const ShownValue* value = valueOf(object, name);
  return value == nullptr ? std::string_view() : value->text;
}

std::optional<int64_t> referenceOf(const ShownObject& object, std::string_view name) {
  const ShownValue* value = valueOfKind(object, name, ShownValue::Kind::Object);
  return value == nullptr ? std::nullopt : std::optional(value->integer);
}

bool flagOf(const ShownObject& object, std::string_view name) {
  const ShownValue* value = valueOfKind(object, name, ShownValue::Kind::Boolean);
  return value != nullptr && value->integer != 0;
}

}  // namespace pbml::html
