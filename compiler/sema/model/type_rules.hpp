#pragma once

#include <optional>
#include <string>

#include "compiler/sema/model/model.hpp"

// How types relate. Each of these takes `kErrorType` too.

namespace pbml::sema {

/// An erroneous type is described as void.
Type typeInfo(const Model& model, TypeId type);
inline TypeKind kindOf(const Model& model, TypeId type) { return typeInfo(model, type).kind; }
/// The class or behavior, or null if it is no object type.
const ObjectInfo* objectOf(const Model& model, TypeId type);
std::string typeName(const Model& model, TypeId type);
/// How many lists and maps are inside one another.
uint32_t typeDepth(const Model& model, TypeId type);

inline bool isNumber(TypeId type) { return type == kIntType || type == kFloatType; }
/// Whether `<` orders it.
bool isOrdered(const Model& model, TypeId type);
bool isKeyType(const Model& model, TypeId type);

bool implements(const Model& model, ObjectTypeId type, ObjectTypeId wanted);
/// Whether a value of one type is one of the other as it stands.
bool isSubtype(const Model& model, TypeId type, TypeId wanted);
/// The same, or an int where a float is wanted.
bool converts(const Model& model, TypeId type, TypeId wanted);
/// The type that both convert to.
std::optional<TypeId> commonType(Model& model, TypeId one, TypeId other);

}  // namespace pbml::sema
