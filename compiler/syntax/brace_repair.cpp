#include "compiler/syntax/brace_repair.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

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
      if (!token.closesBraces() || matchClose(token, tokens[i + 1])) accept(token);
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
  bool comesTooEarly(const Token& close, const Token& next) const {
    const Token& open = tokens_[opens_.back().token];
    if (close.startsLine) return close.indent > open.indent;
    if (close.line == open.line || !next.startsLine) return false;
    return next.closesBraces() ? next.indent >= open.indent : next.indent > open.indent;
  }

  /// False if the brace is dropped.
  bool matchClose(const Token& close, const Token& next) {
    if (!opens_.empty() && !(allowance_.stray > 0 && comesTooEarly(close, next))) {
      opens_.pop_back();
      return true;
    }
    allowance_.stray -= allowance_.stray > 0 ? 1 : 0;
    ++repairs_;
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

  /// The last token of the line above that `close` lines up with, if that line opens nothing but seems meant to.
  std::optional<size_t> headerWithoutBrace(const Token& close) const {
    constexpr size_t kMostSearches = 100;
    if (!close.startsLine || repairs_ > kMostSearches) return std::nullopt;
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
