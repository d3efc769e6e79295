#include "core/program/program.hpp"

#include <algorithm>

namespace pbml {
namespace {

template <typename Named>
uint32_t indexOfName(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::find_if(items.begin(), items.end(), [&](const Named& item) { return item.name == name; });
  return found == items.end() ? kNone : static_cast<uint32_t>(found - items.begin());
}

}  // namespace

FieldId Class::findField(std::string_view fieldName) const { return indexOfName(fields, fieldName); }

const Method* Class::findMethod(std::string_view methodName) const {
  const uint32_t index = indexOfName(methods, methodName);
  return index == kNone ? nullptr : &methods[index];
}

const Method* Class::findHook(Hook hook) const {
  const auto found = std::ranges::find(methods, hook, &Method::hook);
  return found == methods.end() ? nullptr : &*found;
}

PhaseId Program::findPhase(std::string_view name) const { return indexOfName(phases, name); }

std::string Program::typeName(TypeId type) const {
  const Type& described = types[type];
  switch (described.kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Int: return "int";
    case TypeKind::Float: return "float";
    case TypeKind::Boolean: return "boolean";
    case TypeKind::String: return "string";
    case TypeKind::Enum: return enums[described.declaration].name;
    case TypeKind::Struct: return structs[described.declaration].name;
    case TypeKind::Object: return objectTypes[described.declaration].name;
    case TypeKind::List: return typeName(described.element) + "[]";
    case TypeKind::Map: return "map<" + typeName(described.key) + ", " + typeName(described.element) + ">";
  }
  return {};
}

std::string Program::rangeName(const Range& range) const {
  switch (range.kind) {
    case RangeKind::Local: return "Local";
    case RangeKind::Enclosing: return objectTypes[range.type].name;
    case RangeKind::Player: return "Player";
    case RangeKind::World: return "World";
    case RangeKind::To: return "To";
  }
  return {};
}

TypeId Program::partType(TypeId type, uint32_t step) const {
  const Type& whole = types[type];
  return whole.kind == TypeKind::Struct ? structs[whole.declaration].fields[step].type : whole.element;
}

bool Program::canList(const Parameter& parameter) const {
  if (parameter.domain != kNone) return true;
  const bool isList = types[parameter.type].kind == TypeKind::List;
  if (isList && parameter.leastCount == kNone) return false;
  const TypeKind kind = types[isList ? types[parameter.type].element : parameter.type].kind;
  if (kind == TypeKind::Int) return parameter.lowest != kNone;
  return kind == TypeKind::Boolean || kind == TypeKind::Enum || kind == TypeKind::Object;
}

bool Class::hasRemembered() const {
  return std::ranges::any_of(fields, &Field::remembered) || std::ranges::any_of(methods, &Method::remembered);
}

bool Program::passesAs(const Mask& mask, const std::vector<ClassId>& wanted) const {
  return std::ranges::any_of(mask.types, [&](ObjectTypeId type) { return &objectTypes[type].classes == &wanted; });
}

bool Program::isA(ClassId type, ObjectTypeId wanted) const {
  const std::vector<ClassId>& fitting = objectTypes[wanted].classes;
  return std::binary_search(fitting.begin(), fitting.end(), type);
}

}  // namespace pbml
