#pragma once

#include <string>
#include <vector>

#include "core/program/program.hpp"
#include "host/engine/snapshot/stream.hpp"

namespace pbml::snapshot {

// How a snapshot describes itself. The numbers of these two enums are part of the format.

enum class StoredKind : uint8_t { Int, Float, Boolean, Enum, Object, String, List, Map, Struct };

enum class Role : uint8_t {
  Attribute,
  Device,
  /// A derived state or the memory of a `when`: nothing is lost with it, since it follows from the rest.
  Derived
};

/// An attribute of a class, a field of a struct or, with only a name, a value of an enum.
struct StoredMember {
  std::string name;
  /// Its `was`, which tells a later upgrade that the renaming has been done.
  std::string formerName = {};
  uint32_t type = 0;
  Role role = Role::Attribute;
};

struct StoredType {
  StoredKind kind = StoredKind::Int;
  /// As a designer writes it.
  std::string name;
  uint32_t key = 0;
  uint32_t element = 0;
  std::vector<StoredMember> members;

  bool onHeap() const { return kind >= StoredKind::String; }
};

struct StoredClass {
  std::string name;
  std::string formerName;
  std::vector<StoredMember> members;
};

struct Schema {
  /// Those that the classes use.
  std::vector<StoredType> types;
  std::vector<StoredClass> classes;
};

StoredKind storedKind(TypeKind kind);
Schema describe(const Program& program);

void writeSchema(Writer& writer, const Schema& schema);
/// Every index in the result is in range.
Schema readSchema(Reader& reader);

}  // namespace pbml::snapshot
