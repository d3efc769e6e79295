#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace pbml::syntax {

/// How deep brackets, statements, expressions and types may each be nested.
inline constexpr uint32_t kMaxNesting = 256;

enum class TokenKind : uint8_t {
  Name,
  Reserved,
  Number,
  String,
  /// `"a {x} b {y} c"` is a head, x, `}`, a middle, y, `}` and a tail.
  StringHead,
  StringMiddle,
  StringTail,
  Symbol,
  Comment,
  Invalid,
  End,
};

struct Token {
  std::string_view text;
  uint32_t begin = 0;
  /// Only for telling whether two tokens share one.
  uint32_t line = 0;
  /// The width of the white space that starts its line.
  uint16_t indent = 0;
  /// Its number in the grammar.
  uint8_t type = 0;
  TokenKind kind = TokenKind::End;
  /// No token but comments comes before it on its line.
  bool startsLine = false;
  /// After the head of an interpolated string, up to and with its tail.
  bool inString = false;
  /// A brace that the text lacks.
  bool isRepair = false;

  uint32_t end() const { return isRepair ? begin : begin + static_cast<uint32_t>(text.size()); }
  bool isWord() const { return kind == TokenKind::Name || kind == TokenKind::Reserved; }
  bool is(std::string_view spelling) const { return text == spelling && kind != TokenKind::StringMiddle; }
  bool isAny(std::initializer_list<std::string_view> spellings) const {
    return std::ranges::any_of(spellings, [this](std::string_view spelling) { return is(spelling); });
  }
  bool isPrimitive() const { return isAny({"int", "float", "boolean", "string", "object"}); }
  bool opensBraces() const { return !inString && is("{"); }
  bool closesBraces() const { return !inString && is("}"); }
};

using TokenList = std::vector<Token>;

struct Lexed {
  /// Without comments, and always ending with an `End`.
  TokenList tokens;
  TokenList comments;
  /// The bracket that went past `kMaxNesting`, at which reading stopped.
  std::optional<Token> tooDeep;

  /// The `/*` comment that runs to the end of the text, if there is one.
  const Token* unclosedComment() const;
};

/// Splits valid UTF-8 into tokens from an offset on. Never fails: what is not PbML is `Invalid`.
Lexed tokenize(std::string_view text, size_t from = 0);

/// A brace to stand in for a missing one, straight after `previous`.
Token repairBrace(const Token& previous, bool opens);

/// How a token is spelt, or else its name in the grammar, such as IDENTIFIER.
std::string_view nameOfTokenType(size_t type);

/// The words that cannot be names.
std::vector<std::string_view> reservedWords();

}  // namespace pbml::syntax
