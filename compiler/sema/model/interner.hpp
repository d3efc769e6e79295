#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/program/program.hpp"

namespace pbml::sema {

/// Adds rows to the tables of a program, each only once, so that equal things have equal ids.
class Interner {
 public:
  explicit Interner(Program& program) : program_(program) {}

  TypeId type(const Type& described);
  // Of an erroneous type, these give that.
  TypeId listOf(TypeId element);
  TypeId mapOf(TypeId key, TypeId value);

  ConstantId scalar(TypeId type, int64_t bits);
  ConstantId text(std::string_view value);
  ConstantId zero(TypeId type);
  ConstantId defaultOf(const StructField& field) { return field.initial == kNone ? zero(field.type) : field.initial; }

  MemberRefId member(ObjectTypeId receiver, std::string_view name, TypeId type, uint32_t parameterCount = 0);
  uint32_t place(const Place& described);
  uint32_t construction(const Construction& described);
  uint32_t range(const Range& described);

 private:
  Program& program_;
  std::map<std::tuple<TypeKind, uint32_t, TypeId, TypeId>, TypeId> types_;
  std::map<std::pair<TypeId, int64_t>, ConstantId> scalars_;
  std::map<std::string, ConstantId> texts_;
  /// By receiver, parameter count and name, which outlives the interner.
  std::map<std::tuple<ObjectTypeId, uint32_t, std::string_view>, MemberRefId> members_;
  std::map<std::pair<uint32_t, std::vector<uint32_t>>, uint32_t> places_;
  std::map<std::pair<ClassId, std::vector<FieldId>>, uint32_t> constructions_;
  std::map<std::tuple<RangeKind, ObjectTypeId, bool>, uint32_t> ranges_;
};

}  // namespace pbml::sema
