#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/syntax/failure.hpp"
#include "compiler/syntax/recovery.hpp"

namespace pbml::syntax {
namespace {

std::string describeToken(const Token& token) {
  constexpr size_t kLongestQuoted = 40;
  switch (token.kind) {
    case TokenKind::End: return "the end of the file";
    case TokenKind::String:
    case TokenKind::StringHead: return "a string";
    case TokenKind::StringMiddle:
    case TokenKind::StringTail: return "the rest of the string";
    default: return token.text.size() > kLongestQuoted ? "a long word" : fmt::format("`{}`", token.text);
  }
}

class Explainer {
 public:
  explicit Explainer(const Failure& failure)
      : failure_(failure), found_(failure.token(failure.at)), previous_(failure.token(failure.at - 1)) {}

  Diagnostic run() const {
    if (failure_.at == failure_.start) return badStart();
    if (found_.kind == TokenKind::Reserved && standsForName()) return reservedWord();
    if (failure_.expects("INT_LITERAL") && !failure_.expects(";") && !previous_.is("]")) {
      return missing("a value", "write a number, a string, a name or a call there");
    }
    if (failure_.expects(";") && !needsBraces() && endsHere()) return missingToken(";");
    for (const std::string_view closer : {")", "]", "}"}) {
      if (failure_.expects(closer) && !failure_.expects("IDENTIFIER")) return unclosedBracket(closer);
    }
    if (needsBraces()) return missingToken("{");
    if (failure_.expects(";")) {
      return unexpected(found_.kind == TokenKind::Symbol ? "remove it" : "put a `;` or an operator between the two");
    }
    if (failure_.expects("int")) return missing("a type", "write a type, such as `int`, `string` or a class's name");
    if (failure_.expects("IDENTIFIER")) return missing("a name", "a name starts with a letter or `_`");
    if (failure_.expected.size() == 1) return missingToken(failure_.expected.front());
    for (const std::string_view wanted : {"to", ":", ">", "=", "("}) {
      if (failure_.expects(wanted)) return missingToken(wanted);
    }
    return unexpected("remove it");
  }

 private:
  Span here() const { return failure_.span(failure_.at, failure_.at); }
  Span afterPrevious() const { return {failure_.file, previous_.end(), previous_.end()}; }
  /// What is missing at the end of a line is shown on that line.
  Span gap() const { return found_.startsLine || found_.kind == TokenKind::End ? afterPrevious() : here(); }

  /// Any name in an expression may be followed by braces, as a struct's, but that is seldom what is missing.
  bool needsBraces() const { return failure_.expects("{") && !failure_.expects("::"); }

  bool endsHere() const {
    return found_.startsLine || found_.kind == TokenKind::End || found_.is("}") ||
           (found_.kind == TokenKind::Reserved && !found_.isAny({"in", "is", "as"}));
  }

  bool standsForName() const {
    if (!failure_.expects("IDENTIFIER") || found_.startsLine) return false;
    return !failure_.expects(";") || failure_.token(failure_.at + 1).isAny({"=", ";", ",", "(", ")"});
  }

  Diagnostic badStart() const {
    if (failure_.unit == Unit::Condition) {
      return error(gap(), fmt::format("`{}` needs parentheses round what it tests", previous_.text),
                   fmt::format("write `{} (…) {{ … }}`", previous_.text));
    }
    if (found_.kind == TokenKind::Reserved && failure_.token(failure_.at + 1).isAny({"=", "("})) return reservedWord();
    if (failure_.unit == Unit::Declaration) {
      return error(here(), fmt::format("a declaration cannot start with {}", describeToken(found_)),
                   "start with a type, a method's name, or a word such as `class`, `state` or `const`");
    }
    if (found_.is("}") || found_.kind == TokenKind::End) return missing("a statement", "write one, or `{ }` for none");
    return error(here(), fmt::format("a statement cannot start with {}", describeToken(found_)),
                 "remove it, or join it to the statement before");
  }

  Diagnostic reservedWord() const {
    return error(here(), fmt::format("`{}` is a reserved word, so it cannot be a name", found_.text),
                 fmt::format("choose another name, such as `{}_`", found_.text));
  }

  Diagnostic missing(std::string_view what, std::string advice) const {
    const std::string message = gap() == here() ? fmt::format("expected {} after {}, not {}", what,
                                                              describeToken(previous_), describeToken(found_))
                                                : fmt::format("{} is missing after {}", what, describeToken(previous_));
    return error(gap(), message, std::move(advice));
  }

  Diagnostic missingToken(std::string_view spelling) const {
    const bool spaced = spelling.find_first_of(";,:()]>") == std::string_view::npos;
    return {Code::Syntax,
            afterPrevious(),
            fmt::format("`{}` is missing after {}", spelling, describeToken(previous_)),
            {},
            Fix{fmt::format("add `{}`", spelling), fmt::format("{}{}", spaced ? " " : "", spelling), afterPrevious()}};
  }

  Diagnostic unclosedBracket(std::string_view closer) const {
    const bool inList = std::ranges::any_of(failure_.rules, [](std::string_view rule) {
      return rule == "arguments" || rule == "parameters" || rule == "fields" || rule == "collection" ||
             rule == "enumDeclaration" || rule == "settings";
    });
    const bool startsItem = found_.kind != TokenKind::Symbol && found_.kind != TokenKind::End;
    if (startsItem && !found_.inString && closesLater(closer)) {
      return inList ? missingToken(",") : unexpected("put an operator between the two values");
    }
    if (found_.kind == TokenKind::Symbol && !found_.isAny({";", "{", "}", ")", "]"})) return unexpected("remove it");
    Diagnostic diagnostic = missingToken(closer);
    if (const std::optional<size_t> open = innermostOpen()) {
      diagnostic.notes.push_back({failure_.span(*open, *open), "to close this"});
    }
    return diagnostic;
  }

  /// Whether the open bracket has its closer further on in the statement.
  bool closesLater(std::string_view closer) const {
    int depth = 0;
    for (size_t i = failure_.at; !failure_.token(i).is(";") && i < failure_.tokens->size(); ++i) {
      const Token& token = failure_.token(i);
      if (token.isAny({"(", "[", "{"})) ++depth;
      if (token.isAny({")", "]", "}"}) && !token.inString && depth-- == 0) return token.is(closer);
    }
    return false;
  }

  std::optional<size_t> innermostOpen() const {
    int depth = 0;
    for (size_t i = failure_.at; i-- > failure_.start;) {
      const Token& token = failure_.token(i);
      if (token.isAny({")", "]", "}"})) ++depth;
      const bool opensHole = token.kind == TokenKind::StringHead || token.kind == TokenKind::StringMiddle;
      if ((opensHole || token.isAny({"(", "[", "{"})) && depth-- == 0) return i;
    }
    return std::nullopt;
  }

  Diagnostic unexpected(std::string advice) const {
    return error(here(), fmt::format("{} cannot follow {} here", describeToken(found_), describeToken(previous_)),
                 std::move(advice));
  }

  static Diagnostic error(Span span, std::string message, std::string advice) {
    return {Code::Syntax, span, std::move(message), {}, Fix{std::move(advice)}};
  }

  const Failure& failure_;
  const Token& found_;
  const Token& previous_;
};

/// In `if (a < b { … }` the parser takes the block for a struct's values, and stops only inside it.
std::optional<Failure> unclosedCondition(const Failure& failure) {
  if (failure.unit != Unit::Condition || !failure.within("fields") || endOfBrokenCondition(failure))
    return std::nullopt;
  Failure earlier = failure;
  while (earlier.at > earlier.start && !earlier.token(earlier.at).is("{")) --earlier.at;
  // After `new`, the values may lack their braces altogether.
  if (earlier.at == earlier.start) return std::nullopt;
  earlier.rules.clear();
  earlier.expected = {")"};
  return earlier;
}

}  // namespace

Diagnostic explain(const Failure& failure) {
  const Token& found = failure.token(failure.at);
  if (const std::optional<Failure> earlier = unclosedCondition(failure); earlier && found.kind != TokenKind::Invalid) {
    return Explainer(*earlier).run();
  }
  if (std::optional<Diagnostic> habit = explainHabit(failure)) return std::move(*habit);
  if (found.kind == TokenKind::Invalid) return explainInvalidToken(failure.file, found);
  return Explainer(failure).run();
}

}  // namespace pbml::syntax
