#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "compiler/ide/workspace/analysis.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::ide {

/// The word that is being typed and the tokens before it, in text that need not parse.
class TypingSite {
 public:
  explicit TypingSite(const Cursor& cursor);

  /// In a comment, a string's text or a number, where no name goes.
  bool isInert() const { return inert_; }
  Span typed() const { return typed_; }
  /// 1 is the token just before the word. An `End` token if there is none.
  const syntax::Token& before(size_t distance) const;
  /// How far back the innermost bracket is that is still open in this statement or member, or else 0.
  size_t distanceToBracket() const { return brackets_.empty() ? 0 : word_ - brackets_.front(); }

  /// The world with this statement finished well enough for the checker to see the `.name` or `::name` that is being
  /// typed. Null if no attempt parses.
  std::shared_ptr<const Analysis> finishStatement() const;

 private:
  void findBrackets();
  bool opensValues(size_t brace) const;
  std::vector<std::string> attempts() const;
  bool reachesWord(const ast::File& tree) const;

  const Cursor& cursor_;
  syntax::Lexed lexed_;
  /// The index of the word, or of the token after the cursor.
  size_t word_ = 0;
  Span typed_;
  bool inert_ = false;
  /// Innermost first.
  std::vector<size_t> brackets_;
};

}  // namespace pbml::ide
