#pragma once

#include <string>
#include <vector>

#include "core/program/ids.hpp"

namespace pbml {

enum class TypeKind : uint8_t { Void, Int, Float, Boolean, Enum, Object, String, List, Map, Struct };

struct Type {
  TypeKind kind = TypeKind::Void;
  /// Which enum, struct or object type.
  uint32_t declaration = kNone;
  /// A list's items or a map's values.
  TypeId element = kNone;
  TypeId key = kNone;

  /// Whether values live in a counted cell rather than in the slot itself.
  bool onHeap() const { return kind >= TypeKind::String; }
  bool operator==(const Type&) const = default;
};

// Every program's type table begins with these.
inline constexpr TypeId kVoidType = 0;
inline constexpr TypeId kIntType = 1;
inline constexpr TypeId kFloatType = 2;
inline constexpr TypeId kBooleanType = 3;
inline constexpr TypeId kStringType = 4;
inline constexpr TypeId kAnyObjectType = 5;
inline constexpr TypeId kPlayerType = 6;

struct Enum {
  std::string name;
  std::vector<std::string> values;
  /// For each value, the name that its `was` gives, or empty.
  std::vector<std::string> formerNames;
  std::string doc;
};

struct StructField {
  std::string name;
  /// The name that its `was` gives, or empty.
  std::string formerName = {};
  TypeId type = kNone;
  /// `kNone` for the type's zero value.
  ConstantId initial = kNone;
};

/// The first struct of every program is the library's `Effect`.
struct Struct {
  std::string name;
  std::vector<StructField> fields;
  /// The struct with every field at its default.
  ConstantId zero = kNone;
};

struct ObjectType {
  std::string name;
  /// The classes whose objects are of this type, ascending.
  std::vector<ClassId> classes;
};

}  // namespace pbml
