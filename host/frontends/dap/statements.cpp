#include "host/frontends/dap/statements.hpp"

#include <span>

namespace pbml::dap {

Statements::Statements(const Program& program) : sources_(program.sources) {
  for (const Function& function : program.functions) {
    for (size_t at = 0; at < function.code.size(); ++at) {
      const Instruction& reach = function.code[at];
      if (reach.opcode != Opcode::Reach || locals_.contains(reach.span)) continue;
      std::vector<uint32_t>& locals = locals_[reach.span];
      for (const Instruction& load : std::span(function.code).first(at).last(reach.first)) locals.push_back(load.first);
    }
  }
}

std::optional<Span> Statements::from(FileId file, int64_t line) const {
  if (line < 1 || line > sources_[file].lineCount()) return std::nullopt;
  const auto next = locals_.lower_bound({file, sources_[file].lineStart(static_cast<uint32_t>(line)), 0});
  return next == locals_.end() || next->first.file != file ? std::nullopt : std::optional(next->first);
}

}  // namespace pbml::dap
