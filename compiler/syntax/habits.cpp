#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/failure.hpp"

namespace pbml::syntax {
namespace {

/// A row of habits.def, which says how to read it.
struct Habit {
  std::string_view rule;
  std::string_view pattern;
  std::string_view message;
  std::string_view advice;
  const char* replacement = nullptr;
};

constexpr auto kHabits = std::to_array<Habit>({
#define PBML_HABIT(...) {__VA_ARGS__},
#include "compiler/syntax/habits.def"
#undef PBML_HABIT
});

std::vector<std::string_view> splitPattern(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t from = 0; from <= text.size();) {
    const size_t to = std::min(text.find(separator, from), text.size());
    parts.push_back(text.substr(from, to - from));
    from = to + 1;
  }
  return parts;
}

bool fitsChoice(const Token& token, std::string_view choice) {
  const bool isString = token.kind == TokenKind::String || token.kind == TokenKind::StringHead;
  if (choice == "ANY") return token.kind != TokenKind::Invalid;
  if (choice == "NAME") return token.kind == TokenKind::Name;
  if (choice == "TYPE") return token.kind == TokenKind::Name || token.isPrimitive();
  if (choice == "NUMBER") return token.kind == TokenKind::Number;
  if (choice == "STRING") return isString;
  if (choice == "LITERAL") return isString || token.kind == TokenKind::Number;
  if (choice == "HOLE") return token.kind == TokenKind::StringHead || token.kind == TokenKind::StringMiddle;
  if (choice == "HASH") return token.text.starts_with('#') && !token.text.starts_with("# ");
  if (choice == "AT") return token.is("@");
  return token.is(choice);
}

/// Lays one habit's pattern over the tokens.
class HabitMatch {
 public:
  HabitMatch(const Habit& habit, const Failure& failure)
      : habit_(habit), failure_(failure), words_(splitPattern(habit.pattern, ' ')) {}

  std::optional<Diagnostic> run() {
    if (!habit_.rule.empty() && !failure_.within(habit_.rule)) return std::nullopt;
    next_ = firstToken();
    if (next_ > failure_.at || next_ + 1 < failure_.start || startsWithVariable()) return std::nullopt;
    for (const std::string_view word : words_) {
      if (!step(word)) return std::nullopt;
    }
    const size_t first = markedFirst_.value_or(stoppedAt_.value_or(matched_.front()));
    const Span span = failure_.span(first, markedLast_.value_or(first));
    Fix fix{expand(habit_.advice)};
    if (habit_.replacement != nullptr) fix = {fix.advice, expand(habit_.replacement), span};
    return Diagnostic{Code::Syntax, span, expand(habit_.message), {}, fix};
  }

 private:
  size_t firstToken() const {
    if (words_.front() == "^") return failure_.start;
    const auto before = std::count_if(words_.begin(), std::ranges::find(words_, "@"),
                                      [](std::string_view word) { return word != "[[" && word != "]]"; });
    return failure_.at - static_cast<size_t>(before);
  }

  /// `end = …` or `pass.x` uses a designer's own name, whatever that word means elsewhere.
  bool startsWithVariable() const {
    if (words_.size() != 2 || words_.front() != "^") return false;
    const Token& second = failure_.token(failure_.start + 1);
    if (failure_.token(failure_.start).is("--")) return second.begin == failure_.token(failure_.start).end();
    return second.isAny({"=", "+=", "-=", ".", "[", "::"});
  }

  bool step(std::string_view word) {
    if (word == "^") return true;
    if (word == "@") {
      stoppedAt_ = next_;
      return next_ == failure_.at;
    }
    if (word == "[[") {
      markedFirst_ = next_;
    } else if (word == "]]") {
      markedLast_ = next_ - 1;
    } else if (word == "...@") {
      next_ = std::max(next_, failure_.at);
      return step("@");
    } else if (word == "NEWLINE") {
      return failure_.token(next_).startsLine;
    } else {
      return takeToken(word);
    }
    return true;
  }

  bool takeToken(std::string_view word) {
    const Token& token = failure_.token(next_);
    // A token that starts a line is more likely a new statement after a missing `;`.
    if (token.startsLine && next_ > failure_.start && token.kind != TokenKind::Invalid &&
        (!matched_.empty() || (failure_.expects(";") && !token.isAny({"and", "or"})))) {
      return false;
    }
    matched_.push_back(next_++);
    return std::ranges::any_of(splitPattern(word, '|'), [&](auto choice) { return fitsChoice(token, choice); });
  }

  std::string expand(std::string_view text) const {
    std::string expanded;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '$') {
        expanded += failure_.token(matched_.at(static_cast<size_t>(text[++i] - '1'))).text;
      } else {
        expanded += text[i];
      }
    }
    return expanded;
  }

  const Habit& habit_;
  const Failure& failure_;
  std::vector<std::string_view> words_;
  size_t next_ = 0;
  std::vector<size_t> matched_;
  std::optional<size_t> stoppedAt_;
  std::optional<size_t> markedFirst_;
  std::optional<size_t> markedLast_;
};

}  // namespace

std::optional<Diagnostic> explainHabit(const Failure& failure) {
  for (const Habit& habit : kHabits) {
    if (std::optional<Diagnostic> diagnostic = HabitMatch(habit, failure).run()) return diagnostic;
  }
  return std::nullopt;
}

}  // namespace pbml::syntax
