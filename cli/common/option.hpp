#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pbml::cli {

/// A positional argument, an option or a flag, as plain data: the parser, the manual pages and the shell completions
/// are all made from it.
struct Option {
  enum class Kind : uint8_t { Argument, Valued, Flag };

  Kind kind;
  /// `WORLD` or `--turns`.
  std::string name;
  std::string help;
  /// What the help calls the value: `N`. Shells complete paths for `WORLD`, `GAME`, `PATH`, `FILE` and `DIR`.
  std::string valueName = {};
  /// `-o`, or empty.
  std::string shortName = {};
  std::vector<std::string> choices = {};
  /// For a flag that may be given a value after `=`: the value it has without one.
  std::optional<std::string> bareValue = {};
  std::optional<int64_t> minimum = {};
  std::optional<int64_t> maximum = {};
  bool isRequired = false;
  bool isRepeatable = false;
  bool isGreedy = false;
  bool isHidden = false;
  /// Puts one value from the command line in its variable, or throws `UsageError`.
  std::function<void(const Option&, const std::string&)> store = {};

  Option& required();
  Option& alias(std::string letter);
  Option& oneOf(std::vector<std::string> values);
  Option& between(int64_t least, int64_t most);
  Option& atLeast(int64_t least);
  /// Takes all the values that follow it: `--merge a b c`.
  Option& greedy();
  /// May be written `--trace` as well as `--trace=votes`.
  Option& whenBare(std::string value);
  /// Left out of the help.
  Option& hidden();

  /// Checks `text` against the choices, then stores it.
  void accept(const std::string& text) const;
  [[noreturn]] void refuseNumber(const std::string& text, const std::string& least, const std::string& most) const;
};

/// A string, or a type that is made from one, such as a path.
template <std::constructible_from<std::string> Text>
void storeValue(const Option& /*option*/, const std::string& text, Text& variable) {
  variable = Text(text);
}

template <std::integral Number>
void storeValue(const Option& option, const std::string& text, Number& variable) {
  const auto least = option.minimum ? static_cast<Number>(*option.minimum) : std::numeric_limits<Number>::min();
  const auto most = option.maximum ? static_cast<Number>(*option.maximum) : std::numeric_limits<Number>::max();
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, variable);
  if (result.ec != std::errc() || result.ptr != end || variable < least || variable > most) {
    option.refuseNumber(text, std::to_string(least), std::to_string(most));
  }
}

template <typename Value>
void storeValue(const Option& option, const std::string& text, std::optional<Value>& variable) {
  storeValue(option, text, variable.emplace());
}

template <typename Value>
void storeValue(const Option& option, const std::string& text, std::vector<Value>& variable) {
  storeValue(option, text, variable.emplace_back());
}

}  // namespace pbml::cli
