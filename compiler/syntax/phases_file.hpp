#pragma once

#include <string>
#include <vector>

#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

namespace pbml {

/// One line of the phases file.
struct PhasesLine {
  std::string phase;
  /// Empty for a bare `PHASE`.
  std::string sub;
  bool priority = false;
  /// Of `PHASE.sub`.
  Span span;

  std::string name() const { return sub.empty() ? phase : phase + "." + sub; }
};

struct PhasesFile {
  /// In order and without repeats. The lines of one phase are adjacent, even after an error.
  std::vector<PhasesLine> lines;
  /// Its `bad-phases-file` errors.
  std::vector<Diagnostic> diagnostics;
  /// A line could not be read, so a step that seems unknown may be that one.
  bool incomplete = false;
};

PhasesFile parsePhasesFile(FileId id, const SourceFile& source);

}  // namespace pbml
