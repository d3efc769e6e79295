#include "compiler/sema/model/type_rules.hpp"

#include <algorithm>

namespace pbml::sema {

Type typeInfo(const Model& model, TypeId type) { return type == kErrorType ? Type{} : model.program.types[type]; }

const ObjectInfo* objectOf(const Model& model, TypeId type) {
  const Type described = typeInfo(model, type);
  return described.kind == TypeKind::Object ? &model.objects[described.declaration] : nullptr;
}

std::string typeName(const Model& model, TypeId type) {
  return type == kErrorType ? "?" : model.program.typeName(type);
}

uint32_t typeDepth(const Model& model, TypeId type) {
  uint32_t depth = 0;
  for (type = typeInfo(model, type).element; type != kNone; type = typeInfo(model, type).element) ++depth;
  return depth;
}

bool isOrdered(const Model& model, TypeId type) {
  return isNumber(type) || type == kStringType || type == kErrorType || kindOf(model, type) == TypeKind::Enum;
}

bool isKeyType(const Model& model, TypeId type) {
  return (isOrdered(model, type) && type != kFloatType) || kindOf(model, type) == TypeKind::Object;
}

bool implements(const Model& model, ObjectTypeId type, ObjectTypeId wanted) {
  if (type == wanted || wanted == model.anyObject()) return true;
  const std::vector<Ancestor>& lineage = model.objects[type].lineage;
  return std::any_of(lineage.begin(), lineage.end(), [&](const Ancestor& each) { return each.type == wanted; });
}

bool isSubtype(const Model& model, TypeId type, TypeId wanted) {
  if (type == wanted || type == kErrorType || wanted == kErrorType) return true;
  const Type from = typeInfo(model, type);
  const Type to = typeInfo(model, wanted);
  if (from.kind != to.kind) return false;
  if (from.kind == TypeKind::List) return isSubtype(model, from.element, to.element);
  if (from.kind != TypeKind::Object) return false;
  const bool unknowable = model.objects[from.declaration].incomplete && !model.objects[to.declaration].isClass;
  return unknowable || implements(model, from.declaration, to.declaration);
}

bool converts(const Model& model, TypeId type, TypeId wanted) {
  return (type == kIntType && wanted == kFloatType) || isSubtype(model, type, wanted);
}

std::optional<TypeId> commonType(Model& model, TypeId one, TypeId other) {
  if (one == kErrorType || other == kErrorType) return kErrorType;
  if (converts(model, one, other)) return other;
  if (converts(model, other, one)) return one;
  const Type left = typeInfo(model, one);
  const Type right = typeInfo(model, other);
  if (left.kind != right.kind) return std::nullopt;
  if (left.kind == TypeKind::Object) return kAnyObjectType;
  if (left.kind != TypeKind::List) return std::nullopt;
  const std::optional<TypeId> element = commonType(model, left.element, right.element);
  // A list of ints is no list of floats.
  if (!element || isNumber(*element)) return std::nullopt;
  return model.intern.listOf(*element);
}

}  // namespace pbml::sema
