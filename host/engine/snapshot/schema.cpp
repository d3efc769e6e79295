#include "host/engine/snapshot/schema.hpp"

#include "host/engine/snapshot/errors.hpp"

namespace pbml::snapshot {
namespace {

/// Numbers types in the order in which the classes come to them, so that the code of the rules has no say in it.
class TypeCollector {
 public:
  explicit TypeCollector(const Program& program) : program_(program), numbers_(program.types.size(), kNone) {}

  uint32_t numberOf(TypeId type) {
    if (numbers_[type] == kNone) {
      numbers_[type] = static_cast<uint32_t>(found_.size());
      found_.push_back(type);
    }
    return numbers_[type];
  }

  std::vector<StoredType> describeAll() {
    std::vector<StoredType> types;
    while (types.size() < found_.size()) types.push_back(describeType(found_[types.size()]));
    return types;
  }

 private:
  StoredType describeType(TypeId id) {
    const Type& type = program_.types[id];
    StoredType stored{storedKind(type.kind), program_.typeName(id), 0, 0, {}};
    if (type.kind == TypeKind::Map) stored.key = numberOf(type.key);
    if (type.kind == TypeKind::Map || type.kind == TypeKind::List) stored.element = numberOf(type.element);
    if (type.kind == TypeKind::Enum) {
      const Enum& declared = program_.enums[type.declaration];
      for (size_t value = 0; value < declared.values.size(); ++value)
        stored.members.push_back({declared.values[value], declared.formerNames[value]});
    }
    if (type.kind == TypeKind::Struct) {
      for (const StructField& field : program_.structs[type.declaration].fields) {
        stored.members.push_back({field.name, field.formerName, numberOf(field.type)});
      }
    }
    return stored;
  }

  const Program& program_;
  std::vector<uint32_t> numbers_;
  std::vector<TypeId> found_;
};

StoredClass describeClass(const Class& declaration, TypeCollector& types) {
  StoredClass stored{declaration.name, declaration.formerName, {}};
  for (const Field& field : declaration.fields) {
    const Role role = field.kind == FieldKind::Device ? Role::Device : Role::Attribute;
    stored.members.push_back({field.name, field.formerName, types.numberOf(field.type), role});
  }
  for (const State& state : declaration.states) {
    if (state.condition != kNone) stored.members[state.field].role = Role::Derived;
  }
  return stored;
}

void writeMembers(Writer& writer, const std::vector<StoredMember>& members) {
  writer.count(members.size());
  for (const StoredMember& member : members) {
    writer.text(member.name);
    writer.text(member.formerName);
    writer.count(member.type);
    writer.count(static_cast<uint64_t>(member.role));
  }
}

template <typename Number>
Number readBelow(Reader& reader, uint64_t limit) {
  const uint64_t number = reader.count();
  if (number >= limit) throw BadState("its description of the rules has a number out of range");
  return static_cast<Number>(number);
}

template <typename Enumeration>
Enumeration readUpTo(Reader& reader, Enumeration last) {
  return readBelow<Enumeration>(reader, static_cast<uint64_t>(last) + 1);
}

std::string readName(Reader& reader) {
  std::string name = reader.text();
  if (name.empty()) throw BadState("its description of the rules lacks a name");
  return name;
}

std::vector<StoredMember> readMembers(Reader& reader, uint32_t typeCount) {
  std::vector<StoredMember> members;
  for (uint64_t left = reader.count(); left > 0; --left) {
    members.push_back(
        {readName(reader), reader.text(), readBelow<uint32_t>(reader, typeCount), readUpTo(reader, Role::Derived)});
  }
  return members;
}

}  // namespace

StoredKind storedKind(TypeKind kind) {
  switch (kind) {
    case TypeKind::Void:
    case TypeKind::Int: break;
    case TypeKind::Float: return StoredKind::Float;
    case TypeKind::Boolean: return StoredKind::Boolean;
    case TypeKind::Enum: return StoredKind::Enum;
    case TypeKind::Object: return StoredKind::Object;
    case TypeKind::String: return StoredKind::String;
    case TypeKind::List: return StoredKind::List;
    case TypeKind::Map: return StoredKind::Map;
    case TypeKind::Struct: return StoredKind::Struct;
  }
  return StoredKind::Int;
}

Schema describe(const Program& program) {
  TypeCollector types(program);
  Schema schema;
  for (const Class& declaration : program.classes) schema.classes.push_back(describeClass(declaration, types));
  schema.types = types.describeAll();
  return schema;
}

void writeSchema(Writer& writer, const Schema& schema) {
  writer.count(schema.types.size());
  for (const StoredType& type : schema.types) {
    writer.count(static_cast<uint64_t>(type.kind));
    writer.text(type.name);
    writer.count(type.key);
    writer.count(type.element);
    writeMembers(writer, type.members);
  }
  writer.count(schema.classes.size());
  for (const StoredClass& stored : schema.classes) {
    writer.text(stored.name);
    writer.text(stored.formerName);
    writeMembers(writer, stored.members);
  }
}

Schema readSchema(Reader& reader) {
  Schema schema;
  const auto typeCount = readBelow<uint32_t>(reader, kNone);
  while (schema.types.size() < typeCount) {
    schema.types.push_back({readUpTo(reader, StoredKind::Struct), readName(reader),
                            readBelow<uint32_t>(reader, typeCount), readBelow<uint32_t>(reader, typeCount),
                            readMembers(reader, typeCount)});
  }
  for (uint64_t left = reader.count(); left > 0; --left) {
    schema.classes.push_back({readName(reader), reader.text(), readMembers(reader, typeCount)});
  }
  return schema;
}

}  // namespace pbml::snapshot
