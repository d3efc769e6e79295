#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"
#include "compiler/sema/model/symbols.hpp"

namespace pbml::ide {

struct Suggestion {
  std::string name;
  /// Nothing for a keyword.
  std::optional<sema::SymbolKind> kind = {};
  std::string signature = {};
  std::string doc = {};
};

struct Completion {
  /// The part of a word that has been typed.
  Span typed;
  /// The nearest in scope first. The editor picks out those that match.
  std::vector<Suggestion> suggestions;
};

Completion completeAt(const Cursor& cursor);

}  // namespace pbml::ide
