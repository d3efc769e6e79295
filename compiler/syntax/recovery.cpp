#include "compiler/syntax/recovery.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace pbml::syntax {
namespace {

size_t behindBraces(const TokenList& tokens, size_t open) {
  size_t i = open + 1;
  for (int depth = 1; depth > 0 && tokens[i].kind != TokenKind::End; ++i) {
    if (tokens[i].opensBraces()) ++depth;
    if (tokens[i].closesBraces()) --depth;
  }
  return i;
}

/// Finds the end of a broken statement or declaration, by its punctuation where it has any and by its lines otherwise.
class UnitSkipper {
 public:
  explicit UnitSkipper(const Failure& failure)
      : failure_(failure), tokens_(*failure.tokens), first_(tokens_[failure.start]) {}

  size_t run() {
    if (isForeignComment()) return endOfLine(failure_.start);
    if (first_.is("@") && tokens_[failure_.start + 1].isWord()) return endOfLine(failure_.start);
    size_t i = failure_.start;
    while (tokens_[i].kind != TokenKind::End && !tokens_[i].closesBraces() && !startsAnother(i)) {
      const Token& token = tokens_[i];
      if (token.is("(")) ++parentheses_;
      if (token.is(")")) --parentheses_;
      i = token.opensBraces() ? behindBraces(tokens_, i) : i + 1;
      if (i <= failure_.at || token.inString) continue;
      if (token.opensBraces() && !goesOnAfterBraces(tokens_[i])) break;
      if (token.is(";") && !goesOnAfterSemicolon(tokens_[i])) break;
    }
    return i;
  }

 private:
  bool isForeignComment() const {
    if (first_.kind == TokenKind::Invalid) return first_.text.starts_with('#');
    return first_.is("--") && tokens_[failure_.start + 1].begin != first_.end();
  }

  /// Stops early at a `}` that belongs to the code around.
  size_t endOfLine(size_t i) const {
    while (tokens_[i].kind != TokenKind::End && tokens_[i].line == first_.line && !tokens_[i].closesBraces()) {
      i = tokens_[i].opensBraces() ? behindBraces(tokens_, i) : i + 1;
    }
    return i;
  }

  bool startsAnother(size_t i) const {
    const Token& token = tokens_[i];
    if (i == failure_.start || i < failure_.at || token.inString) return false;
    if (i == failure_.at && failure_.expects(";") && !failure_.expects("IDENTIFIER") && parentheses_ <= 0 &&
        token.kind == TokenKind::Reserved && !token.isAny({"if", "else", "for", "in", "is", "as"})) {
      return true;
    }
    if (!token.startsLine || !token.isWord() || isSequel(token)) return false;
    return token.indent <= first_.indent || (!first_.startsLine && i == failure_.at && failure_.expects(";"));
  }

  /// Whether the word belongs to the statement before it, in PbML or in the language that this one is written in.
  bool isSequel(const Token& token) const {
    if (token.is("else")) return first_.isAny({"if", "else", "elif", "elseif", "elsif"});
    if (token.is("while")) return first_.is("do");
    if (token.isAny({"elif", "elseif", "elsif", "catch", "finally", "except", "until"})) return true;
    return token.is("end") && token.indent == first_.indent;
  }

  bool goesOnAfterBraces(const Token& next) const {
    if (isSequel(next)) return true;
    if (next.kind == TokenKind::Symbol) return !next.startsLine || next.isAny({")", "]", ","});
    return !next.startsLine && next.isAny({"to", "from", "by", "is", "as"});
  }

  bool goesOnAfterSemicolon(const Token& next) const {
    if (first_.is("for") && parentheses_ > 0 && !next.startsLine) return true;
    return isSequel(next) || (first_.startsLine && next.startsLine && next.indent > first_.indent);
  }

  const Failure& failure_;
  const TokenList& tokens_;
  const Token& first_;
  int parentheses_ = 0;
};

/// Whether the name at `i`, which is outside any brackets or value, stands where a declared name would.
bool looksDeclared(const TokenList& tokens, size_t i, bool isFirst, Unit unit) {
  const Token& next = tokens[i + 1];
  if (isFirst) return unit == Unit::Declaration && next.isAny({"(", "=", ":", "handles"});
  const Token& previous = tokens[i - 1];
  if (previous.isAny({"class", "behavior", "struct", "enum", "state", "library", "interface", "var"})) return true;
  if (previous.isAny({"handles", "implements", "extends", "was", "on", "effect"})) return false;
  const bool afterType =
      previous.kind == TokenKind::Name || previous.isPrimitive() || previous.isAny({"void", "const", "]", ">", ","});
  const bool isType = next.kind == TokenKind::Name && !next.startsLine && !next.isAny({"was", "handles"});
  return afterType && !isType && !next.isAny({".", "::", "<"});
}

}  // namespace

size_t blamedToken(const TokenList& tokens, size_t stoppedAt) {
  if (tokens[stoppedAt].startsLine) return stoppedAt;
  for (size_t i = stoppedAt; tokens[i].kind != TokenKind::End && !tokens[i].startsLine; ++i) {
    if (tokens[i].kind == TokenKind::Invalid && tokens[i].text.starts_with('"')) return i;
  }
  return stoppedAt;
}

size_t endOfBrokenUnit(const Failure& failure) { return UnitSkipper(failure).run(); }

std::optional<size_t> endOfBrokenCondition(const Failure& failure) {
  const TokenList& tokens = *failure.tokens;
  if (!tokens[failure.start].is("(")) return std::nullopt;
  int depth = 0;
  for (size_t i = failure.start; tokens[i].kind != TokenKind::End;) {
    if (tokens[i].is(";") || tokens[i].closesBraces()) break;
    if (tokens[i].is("(")) ++depth;
    if (tokens[i].is(")") && --depth == 0) return i + 1;
    i = tokens[i].opensBraces() ? behindBraces(tokens, i) : i + 1;
  }
  return std::nullopt;
}

std::vector<size_t> namesDeclaredIn(const TokenList& tokens, size_t first, size_t end, Unit unit) {
  std::vector<size_t> names;
  const Token& start = tokens[first];
  const bool declaresNothing =
      start.isAny({"add", "remove", "--"}) ||
      (start.kind == TokenKind::Reserved && !start.isPrimitive() && !start.isAny({"var", "const"}));
  if (unit == Unit::Statement && declaresNothing) return names;
  int depth = 0;
  bool inValue = false;
  for (size_t i = first; i < end; ++i) {
    const Token& token = tokens[i];
    if (token.inString) continue;
    if (token.isAny({"(", "[", "{"})) ++depth;
    if (token.isAny({")", "]", "}"})) --depth;
    if (depth > 0) continue;
    if (token.isAny({"=", ",", ";"})) inValue = token.is("=");
    if (!inValue && token.kind == TokenKind::Name && looksDeclared(tokens, i, i == first, unit)) names.push_back(i);
  }
  return names;
}

}  // namespace pbml::syntax
