#include "vm/ir/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/program/operand_text.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml::vm::ir {

namespace {

class Printer {
 public:
  explicit Printer(const Code& code) : code_(code), program_(*code.program), function_(*code.source) {}

  std::string run() const {
    std::vector<std::string> parameters;
    for (SlotId slot = 0; slot < function_.parameterCount; ++slot) parameters.push_back(declarationOf(slot));
    std::string text = fmt::format("{} {}({})\n", program_.typeName(function_.result),
                                   escapeForTerminal(function_.name), fmt::join(parameters, ", "));
    for (BlockId block = 0; block < code_.blocks.size(); ++block) {
      text += fmt::format("b{}:\n", block);
      for (const Instruction& instruction : code_.blocks[block].instructions) {
        text += fmt::format("  {:<7} {}\n", placeOf(instruction.span), textOf(instruction));
      }
    }
    return text;
  }

 private:
  std::string placeOf(Span span) const {
    if (!span.valid()) return {};
    const auto position = program_.sources[span.file].position(span.begin);
    return fmt::format("{}:{}", position.line, position.column);
  }

  std::string nameOf(SlotId slot) const {
    return fmt::format("{}%{}", code_.isTemporary(slot) ? "" : function_.localNames[slot].name, slot);
  }

  std::string declarationOf(SlotId slot) const {
    const SlotInfo& info = code_.slots[slot];
    std::string text = fmt::format("{}: {}", nameOf(slot), program_.typeName(info.type));
    if (info.holding == Holding::Frozen) text += " frozen";
    if (info.holding == Holding::Borrowed) text += " from " + nameOf(info.lender);
    return text;
  }

  std::string textOf(const Input& input) const {
    switch (input.kind) {
      case Input::Kind::InSlot: return nameOf(input.slot);
      case Input::Kind::Attribute: return fmt::format("{}.column{}", nameOf(input.slot), input.part);
      case Input::Kind::Item: return fmt::format("{}[{}]", nameOf(input.slot), nameOf(input.part));
      case Input::Kind::Field:
        return fmt::format(
            "{}.{}", nameOf(input.slot),
            program_.structs[program_.types[code_.slots[input.slot].type].declaration].fields[input.part].name);
      case Input::Kind::Constant: break;
    }
    if (input.part != kNone) return constantText(program_, input.part);
    if (input.type == kStringType) return "\"\"";
    return input.type == kFloatType ? fmt::format("{}", asFloat(input.bits)) : std::to_string(input.bits);
  }

  std::string textOf(const Instruction& instruction) const {
    const OperationInfo& row = info(instruction.operation);
    std::string text = instruction.result == kNone ? "" : declarationOf(instruction.result) + " = ";
    text += row.name;
    if (instruction.is(Operation::Branch) || instruction.is(Operation::CountIf)) {
      text += fmt::format(" {}", info(static_cast<Operation>(instruction.first)).name);
    }
    for (const auto& [kind, value] :
         {std::pair(row.first, instruction.first), std::pair(row.second, instruction.second)}) {
      if (kind == OperandKind::None || kind == OperandKind::Target || kind == OperandKind::Local) continue;
      text += ' ' + operandText(program_, function_, kind, value);
    }
    std::vector<std::string> parts;
    if (instruction.changed != kNone) parts.push_back("in: " + nameOf(instruction.changed));
    for (size_t index = 0; index < instruction.inputs.size(); ++index) {
      const pbml::Input& named = row.inputs.at(index, instruction.inputs.size());
      const bool needsName = instruction.inputs.size() > 1 && !named.repeated;
      parts.push_back(
          fmt::format("{}{}{}", needsName ? named.name : "", needsName ? ": " : "", textOf(instruction.inputs[index])));
    }
    if (!parts.empty()) text += fmt::format(" ({})", fmt::join(parts, ", "));
    return instruction.target == kNone ? text : fmt::format("{} -> b{}", text, instruction.target);
  }

  const Code& code_;
  const Program& program_;
  const Function& function_;
};

}  // namespace

std::string print(const Code& code) { return Printer(code).run(); }

}  // namespace pbml::vm::ir
