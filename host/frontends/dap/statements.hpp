#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/program/program.hpp"

namespace pbml::dap {

/// The statements of a program that is compiled for a debugger.
class Statements {
 public:
  explicit Statements(const Program& program);

  /// The first on that line, or else the next in the file. Lines count from 1.
  std::optional<Span> from(FileId file, int64_t line) const;
  /// Which of its function's locals a statement shows.
  const std::vector<uint32_t>& localsOf(Span statement) const { return locals_.at(statement); }

 private:
  SourceSet sources_;
  std::map<Span, std::vector<uint32_t>> locals_;
};

}  // namespace pbml::dap
