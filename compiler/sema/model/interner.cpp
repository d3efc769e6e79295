#include "compiler/sema/model/interner.hpp"

#include "compiler/sema/model/tree.hpp"

namespace pbml::sema {
namespace {

template <typename Index, typename Row>
uint32_t internRow(Index& index, typename Index::key_type key, std::vector<Row>& table, const Row& row) {
  const auto [entry, isNew] = index.try_emplace(std::move(key), static_cast<uint32_t>(table.size()));
  if (isNew) table.push_back(row);
  return entry->second;
}

}  // namespace

TypeId Interner::type(const Type& described) {
  return internRow(types_, {described.kind, described.declaration, described.element, described.key}, program_.types,
                   described);
}

TypeId Interner::listOf(TypeId element) {
  return element == kErrorType ? kErrorType : type({.kind = TypeKind::List, .element = element});
}

TypeId Interner::mapOf(TypeId key, TypeId value) {
  if (key == kErrorType || value == kErrorType) return kErrorType;
  return type({.kind = TypeKind::Map, .element = value, .key = key});
}

ConstantId Interner::scalar(TypeId type, int64_t bits) {
  return internRow(scalars_, {type, bits}, program_.constants, Constant{.type = type, .bits = bits});
}

ConstantId Interner::text(std::string_view value) {
  const Constant constant{.type = kStringType, .text = std::string(value)};
  return internRow(texts_, constant.text, program_.constants, constant);
}

ConstantId Interner::zero(TypeId type) {
  if (type == kStringType) return text("");
  if (type != kErrorType && program_.types[type].kind == TypeKind::Struct) {
    return program_.structs[program_.types[type].declaration].zero;
  }
  return scalar(type, 0);
}

MemberRefId Interner::member(ObjectTypeId receiver, std::string_view name, TypeId type, uint32_t parameterCount) {
  return internRow(members_, {receiver, parameterCount, name}, program_.members,
                   MemberRef{receiver, std::string(name), type, parameterCount});
}

uint32_t Interner::place(const Place& described) {
  return internRow(places_, {described.root, described.path}, program_.places, described);
}

uint32_t Interner::construction(const Construction& described) {
  return internRow(constructions_, {described.type, described.fields}, program_.constructions, described);
}

uint32_t Interner::range(const Range& described) {
  return internRow(ranges_, {described.kind, described.type, described.implied}, program_.ranges, described);
}

}  // namespace pbml::sema
