#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/syntax/token.hpp"
#include "core/diagnostics/diagnostic.hpp"

namespace pbml::syntax {

/// The parts of the grammar behind which parsing goes on after an error.
enum class Unit : uint8_t { Declaration, Statement, Condition };

/// Where the parser gave up, and what it wanted there.
struct Failure {
  FileId file = kNoFile;
  const TokenList* tokens = nullptr;
  Unit unit = Unit::Declaration;
  /// The unit's first token.
  size_t start = 0;
  /// The token that does not fit.
  size_t at = 0;
  /// The grammar's rules that were under way, from the innermost to the unit's.
  std::vector<std::string_view> rules;
  /// Spellings, or for tokens without one their names in the grammar, such as IDENTIFIER.
  std::vector<std::string_view> expected;

  /// The `End` token if there is no such token, also for an index that went below zero.
  const Token& token(size_t index) const { return (*tokens)[std::min(index, tokens->size() - 1)]; }
  Span span(size_t first, size_t last) const { return {file, token(first).begin, token(last).end()}; }
  bool expects(std::string_view spelling) const { return std::ranges::find(expected, spelling) != expected.end(); }
  bool within(std::string_view rule) const { return std::ranges::find(rules, rule) != rules.end(); }
};

/// Words the failure for a designer.
Diagnostic explain(const Failure& failure);

/// The error, if the failure comes of writing another language or is another well-known slip.
std::optional<Diagnostic> explainHabit(const Failure& failure);

/// The error for a token of kind `Invalid`.
Diagnostic explainInvalidToken(FileId file, const Token& token);

}  // namespace pbml::syntax
