#include "compiler/syntax/brace_repair.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/syntax/errors.hpp"

namespace pbml::syntax {
namespace {

/// How many `{` are never closed, and how many `}` close nothing.
struct Imbalance {
  size_t unclosed = 0;
  size_t stray = 0;
};

Imbalance measureImbalance(const TokenList& tokens) {
  Imbalance found;
  for (const Token& token : tokens) {
    if (token.kind != TokenKind::Symbol) continue;
    if (token.opensBraces()) ++found.unclosed;
    if (token.closesBraces()) found.unclosed > 0 ? --found.unclosed : ++found.stray;
  }
  return found;
}

/// Whether the token ends something that braces should follow, and the next one shows that they do not.
bool lacksBraceAfter(const TokenList& tokens, size_t index) {
  const Token& token = tokens[index];
  const Token& next = tokens[index + 1];
  if (!next.isWord() ||
      next.isAny({"handles", "when", "implements", "was", "to", "from", "by", "range", "for", "is", "as"})) {
    return false;
  }
  const auto follows = [&](size_t distance, std::initializer_list<std::string_view> words) {
    return index >= distance && tokens[index - distance].isAny(words);
  };
  if (token.is(")") || token.isAny({"enter", "exit"})) return !token.inString;
  return follows(1, {"new", "handles", "class", "behavior", "struct", "enum", "state", "implements"}) ||
         (follows(1, {"."}) && follows(3, {"handles"}));
}

class BraceRepair {
 public:
  BraceRepair(FileId file, Imbalance allowance) : file_(file), allowance_(allowance) {}

  /// Makes at most the allowed number of repairs by indentation; the rest happen where the count shows the fault.
  void run(const TokenList& tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind == TokenKind::End) {
        closeAllAtEnd();
      } else if (token.startsLine) {
        while (allowance_.unclosed > 0 && leavesInnermost(token)) {
          --allowance_.unclosed;
          closeInnermost(true);
        }
      }
      if (!token.closesBraces() || matchClose(tokens, i)) accept(token);
    }
  }

  size_t repairs() const { return repairs_; }
  TokenList takeTokens() { return std::move(tokens_); }
  std::vector<Diagnostic> takeErrors() { return std::move(errors_); }

 private:
  struct Open {
    size_t token;
    /// Of the line on which its statement or declaration began.
    uint16_t indent;
  };

  bool leavesInnermost(const Token& token) const {
    if (opens_.empty() || token.isAny({"case", "default"})) return false;
    return token.closesBraces() ? token.indent < opens_.back().indent : token.indent <= opens_.back().indent;
  }

  void accept(const Token& token) {
    if (!tokens_.empty() && (tokens_.back().is(";") || tokens_.back().opensBraces() || tokens_.back().closesBraces())) {
      statementIndent_ = token.indent;
    }
    if (token.opensBraces()) opens_.push_back({tokens_.size(), std::min(token.indent, statementIndent_)});
    tokens_.push_back(token);
  }

  /// Whether the indentation says that the innermost block goes on past this brace.
  bool comesTooEarly(const TokenList& tokens, size_t index) const {
    const Token& close = tokens[index];
    const Token& open = tokens_[opens_.back().token];
    if (close.startsLine) return close.indent > open.indent;
    if (close.line == open.line) return false;
    const Token& next = *std::find_if(tokens.begin() + static_cast<ptrdiff_t>(index), tokens.end() - 1,
                                      [](const Token& token) { return token.startsLine; });
    return next.closesBraces() ? next.indent >= open.indent : next.indent > open.indent;
  }

  /// False if the brace is dropped.
  bool matchClose(const TokenList& tokens, size_t index) {
    const Token& close = tokens[index];
    if (!opens_.empty() && !(allowance_.stray > 0 && comesTooEarly(tokens, index))) {
      opens_.pop_back();
      return true;
    }
    allowance_.stray -= allowance_.stray > 0 ? 1 : 0;
    if (++repairs_ > kMostSyntaxErrors) return false;
    if (const std::optional<size_t> header = headerWithoutBrace(close)) {
      const Span place{file_, tokens_[*header].end(), tokens_[*header].end()};
      errors_.push_back({Code::Syntax, place, "a `{` is missing here", {}, Fix{"add `{`", " {", place}});
      tokens_.insert(tokens_.begin() + static_cast<ptrdiff_t>(*header) + 1, repairBrace(tokens_[*header], true));
      return true;
    }
    const Span place{file_, close.begin, close.end()};
    errors_.push_back(
        {Code::Syntax, place, "this `}` closes nothing", {}, Fix{"remove it, or add its `{`", "", place}});
    return false;
  }

  /// The token after which the `{` of `close` seems to be missing.
  std::optional<size_t> headerWithoutBrace(const Token& close) const {
    return close.startsLine ? headerAbove(close) : headerOnLastLine();
  }

  std::optional<size_t> headerOnLastLine() const {
    std::optional<size_t> first;
    for (size_t i = tokens_.empty() ? 0 : tokens_.size() - 1; i-- > 0 && tokens_[i].line == tokens_.back().line;) {
      if (lacksBraceAfter(tokens_, i)) first = i;
    }
    return first;
  }

  /// The end of the line above that `close` lines up with, unless a statement ends there.
  std::optional<size_t> headerAbove(const Token& close) const {
    const size_t floor = opens_.empty() ? 0 : opens_.back().token + 1;
    for (size_t i = tokens_.size(); i-- > floor;) {
      if (tokens_[i].indent > close.indent) continue;
      if (tokens_[i].indent < close.indent || tokens_[i].isAny({";", "{", "}"})) break;
      return i;
    }
    return std::nullopt;
  }

  void closeInnermost(bool report) {
    const Token open = tokens_[opens_.back().token];
    opens_.pop_back();
    ++repairs_;
    tokens_.push_back(repairBrace(tokens_.back(), false));
    if (!report) return;
    const Span place{file_, tokens_.back().begin, tokens_.back().begin};
    errors_.push_back({Code::Syntax,
                       {file_, open.begin, open.end()},
                       "this `{` is never closed",
                       {{place, "its `}` seems to belong here"}},
                       Fix{"add the missing `}`", " }", place}});
  }

  /// A file that breaks off has one fault, however much is open.
  void closeAllAtEnd() {
    for (bool first = true; !opens_.empty(); first = false) closeInnermost(first);
  }

  FileId file_;
  Imbalance allowance_;
  TokenList tokens_;
  std::vector<Open> opens_;
  std::vector<Diagnostic> errors_;
  uint16_t statementIndent_ = 0;
  size_t repairs_ = 0;
};

}  // namespace

std::vector<Diagnostic> repairBraces(FileId file, TokenList& tokens) {
  const Imbalance imbalance = measureImbalance(tokens);
  const size_t faults = imbalance.unclosed + imbalance.stray;
  if (faults == 0) return {};

  const bool indented = std::ranges::any_of(tokens, [](const Token& token) { return token.indent > 0; });
  BraceRepair repair(file, indented ? imbalance : Imbalance{});
  repair.run(tokens);
  if (repair.repairs() > faults) {
    // The indentation misled: its repairs called for more.
    repair = BraceRepair(file, {});
    repair.run(tokens);
  }
  tokens = repair.takeTokens();
  return repair.takeErrors();
}

}  // namespace pbml::syntax
