#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "compiler/ide/format/document.hpp"
#include "compiler/syntax/token.hpp"

namespace pbml::ide {

inline constexpr int kBlockIndent = 2;
inline constexpr int kContinuationIndent = 4;

/// Copies a file's tokens and comments into a document, in order. Its user chooses only what lies between them, so no
/// layout can lose or change anything.
class TokenWriter {
 public:
  TokenWriter(std::string_view text, const syntax::Lexed& lexed, Document& document)
      : text_(text), tokens_(lexed.tokens), comments_(lexed.comments), document_(document) {}

  const syntax::Token& next() const { return tokens_[next_]; }

  /// Writes the next token; an interpolated string counts as one.
  void token();
  /// Writes the tokens that begin before `offset`.
  void upTo(uint32_t offset);
  /// Writes the tokens before the next one with this spelling.
  void upTo(std::string_view spelling);

  // What comes before the next token. Without any of these, it is a space unless punctuation says otherwise.
  void glue() { spacing_ = Spacing::None; }
  void lineBreak(Break kind);
  /// Like `lineBreak`, but keeps a blank line if the source has one there.
  void itemBreak(Break kind);
  /// Before a closing bracket: ends a block's indentation, but only behind its last comments.
  void closingBreak(Break kind);

  void beginGroup(Wrap wrap);
  /// For a group that starts with a break instead of a token.
  void beginGroupAtBreak(Wrap wrap) { document_.beginGroup(wrap); }
  void endGroup() { document_.endGroup(); }
  void indent(int columns) { document_.indent(columns); }
  /// Writes the comments behind the last token, and the final line ending.
  void finish();

 private:
  enum class Spacing : uint8_t { Usual, None, Written };

  bool hasCommentsAhead() const;
  size_t lineEndingsBefore(uint32_t offset) const;
  void writeBreak(Break kind, uint32_t before, bool keepBlank);
  void writeBreakWithComments(Break kind, bool keepBlank);
  void writeComment();
  void writeTrailingComments();
  void writeSpacing();
  bool wantsSpace() const;

  std::string_view text_;
  const syntax::TokenList& tokens_;
  const syntax::TokenList& comments_;
  Document& document_;
  size_t next_ = 0;
  size_t nextComment_ = 0;
  /// Where the last token or comment written ends in the source.
  uint32_t written_ = 0;
  Spacing spacing_ = Spacing::Usual;
  /// A `//` comment was written last.
  bool mustBreak_ = false;
};

}  // namespace pbml::ide
