#include "core/program/operand_text.hpp"

#include <fmt/format.h>
#include <bit>

#include "core/library/natives.hpp"
#include "core/text/format_float.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml {

namespace {

constexpr std::array kWriteKindNames = {"set", "inc by", "dec by", "inc to", "dec to", "remove", "add"};
constexpr std::array kVoteNames = {"done", "follow", "again"};

class OperandWriter {
 public:
  OperandWriter(const Program& program, const Function& function) : program_(program), function_(function) {}

  std::string operand(OperandKind kind, uint32_t value) const {
    switch (kind) {
      case OperandKind::None: return {};
      case OperandKind::Count:
      case OperandKind::Field: return std::to_string(value);
      case OperandKind::Local: return fmt::format("%{}", value);
      case OperandKind::Target: return fmt::format("-> {}", value);
      case OperandKind::Constant: return constantText(program_, value);
      case OperandKind::Type: return program_.typeName(value);
      case OperandKind::Function: return program_.functions[value].name;
      case OperandKind::Member: return member(value);
      case OperandKind::Native:
      case OperandKind::Mutator: return native(kNatives.at(value));
      case OperandKind::Place:
      case OperandKind::LocalPlace: return place(program_.places[value], kind == OperandKind::LocalPlace);
      case OperandKind::Construction: return construction(program_.constructions[value]);
      case OperandKind::Event: return program_.events[value].name;
      case OperandKind::Range: return program_.rangeName(program_.ranges[value]);
      case OperandKind::EffectQuery: return query(program_.effectQueries[value]);
      case OperandKind::WriteKind: return kWriteKindNames.at(value);
      case OperandKind::Vote: return kVoteNames.at(value);
    }
    return {};
  }

 private:
  std::string member(MemberRefId id) const {
    return program_.objectTypes[program_.members[id].receiver].name + "." + program_.members[id].name;
  }

  static std::string native(const NativeInfo& row) {
    return fmt::format("{}{}{}", row.owner, row.owner.empty() ? "" : "::", row.name);
  }

  std::string place(const Place& place, bool isLocal) const {
    std::string text = isLocal ? fmt::format("%{}", place.root) : member(place.root);
    TypeId type = isLocal ? function_.locals[place.root] : program_.members[place.root].type;
    for (const uint32_t step : place.path) {
      text += step == kNone ? "[]" : "." + program_.structs[program_.types[type].declaration].fields[step].name;
      type = program_.partType(type, step);
    }
    return text;
  }

  std::string construction(const Construction& made) const {
    std::string fields;
    for (const FieldId field : made.fields)
      fields += (fields.empty() ? "" : ", ") + program_.classes[made.type].fields[field].name;
    return "{" + fields + "}";
  }

  std::string query(const EffectQuery& query) const {
    std::string text = query.stat == kNone ? "all stats" : member(query.stat);
    for (const Range& range : query.ranges)
      text += (&range == query.ranges.data() ? " in " : " | ") + program_.rangeName(range);
    return text;
  }

  const Program& program_;
  const Function& function_;
};

}  // namespace

std::string constantText(const Program& program, ConstantId id) {
  const Constant& constant = program.constants[id];
  if (constant.initializer != kNone) return program.functions[constant.initializer].name;
  const Type& type = program.types[constant.type];
  switch (type.kind) {
    case TypeKind::Float: return formatFloat(std::bit_cast<double>(constant.bits));
    case TypeKind::Boolean: return constant.bits == 0 ? "false" : "true";
    case TypeKind::String: return "\"" + escapeForTerminal(constant.text) + "\"";
    case TypeKind::Enum:
      return program.enums[type.declaration].name +
             "::" + program.enums[type.declaration].values[static_cast<size_t>(constant.bits)];
    case TypeKind::Object: return "null";
    case TypeKind::List: return "[]";
    case TypeKind::Map: return "[:]";
    default: return std::to_string(constant.bits);
  }
}

std::string operandText(const Program& program, const Function& function, OperandKind kind, uint32_t value) {
  return OperandWriter(program, function).operand(kind, value);
}

}  // namespace pbml
