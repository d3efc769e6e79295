#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/syntax/errors.hpp"
#include "compiler/syntax/token.hpp"
#include "core/diagnostics/diagnostic.hpp"
#include "grammar/PbmlParser.h"

namespace pbml::syntax {

using Rules = grammar::PbmlParser;

/// The generated parser, with this project's tokens, limits and recovery.
class Parser {
 public:
  /// Braces must be balanced. Errors are added to `errors`.
  Parser(FileId file, const TokenList& tokens, std::vector<Diagnostic>& errors);
  ~Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// The next top-level declaration, or null at the end. Frees the one before, so that memory stays small.
  /// A declaration, statement or condition that failed has its `exception` set. Throws `GiveUp`.
  Rules::DeclarationContext* nextDeclaration();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace pbml::syntax
