#include "compiler/ide/views/listing.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include <fmt/format.h>
#include "core/library/natives.hpp"
#include "core/program/operand_text.hpp"
#include "core/text/format_float.hpp"
#include "core/text/terminal_text.hpp"

namespace pbml {
namespace {

class FunctionLister {
 public:
  FunctionLister(const Program& program, const Function& function) : program_(program), function_(function) {}

  std::string run() const {
    std::string text = heading();
    uint32_t lastLine = 0;
    for (size_t index = 0; index < function_.code.size(); ++index) {
      const Instruction& instruction = function_.code[index];
      const Span span = instruction.span;
      const uint32_t line = span.valid() ? program_.sources[span.file].position(span.begin).line : lastLine;
      std::string row = fmt::format("{:>6} {:>5}  {:<17}{}", line == lastLine ? "" : fmt::format("{}:", line), index,
                                    info(instruction.opcode).name, operands(instruction));
      row.erase(row.find_last_not_of(' ') + 1);
      text += row + "\n";
      lastLine = line;
    }
    return text;
  }

 private:
  std::string locals(size_t begin, size_t end) const {
    std::string list;
    for (size_t local = begin; local < end; ++local) {
      list += fmt::format("{}{} %{}", local == begin ? "" : ", ", program_.typeName(function_.locals[local]), local);
    }
    return list;
  }

  std::string heading() const {
    std::string text = fmt::format("{} {}({})", program_.typeName(function_.result), escapeForTerminal(function_.name),
                                   locals(0, function_.parameterCount));
    text += "  // " + program_.sources[function_.span.file].path();
    if (function_.locals.size() > function_.parameterCount) {
      text += "\n  locals " + locals(function_.parameterCount, function_.locals.size());
    }
    return text + "\n";
  }

  std::string operands(const Instruction& instruction) const {
    const OpcodeInfo& opcode = info(instruction.opcode);
    const std::string first = operandText(program_, function_, opcode.first, instruction.first);
    return opcode.second == OperandKind::None
               ? first
               : first + ", " + operandText(program_, function_, opcode.second, instruction.second);
  }

  const Program& program_;
  const Function& function_;
};

}  // namespace

std::string listProgram(const Program& program) {
  std::string text;
  for (const Function& function : program.functions) {
    // The default of the library's `Effect` is in every program, and in no source.
    if (!function.span.valid()) continue;
    text += (text.empty() ? "" : "\n") + FunctionLister(program, function).run();
  }
  return text;
}

}  // namespace pbml
