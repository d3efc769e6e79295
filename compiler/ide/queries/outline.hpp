#pragma once

#include <string>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"
#include "compiler/sema/model/symbols.hpp"

namespace pbml::ide {

struct OutlineItem {
  /// Blocks, listeners, effects and tests count as methods.
  sema::SymbolKind kind;
  std::string name;
  Span nameSpan;
  Span span;
  std::string detail = {};
  std::vector<OutlineItem> children = {};
};

/// The declarations of a source file, or the steps of the phases file.
std::vector<OutlineItem> outlineOf(const Analysis& analysis, FileId file);

}  // namespace pbml::ide
