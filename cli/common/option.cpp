#include "cli/common/option.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/common/exit_status.hpp"

namespace pbml::cli {

Option& Option::required() {
  isRequired = true;
  return *this;
}

Option& Option::alias(std::string letter) {
  shortName = std::move(letter);
  return *this;
}

Option& Option::oneOf(std::vector<std::string> values) {
  choices = std::move(values);
  return *this;
}

Option& Option::between(int64_t least, int64_t most) {
  maximum = most;
  return atLeast(least);
}

Option& Option::atLeast(int64_t least) {
  minimum = least;
  return *this;
}

Option& Option::greedy() {
  isGreedy = true;
  return *this;
}

Option& Option::whenBare(std::string value) {
  kind = Kind::Flag;
  bareValue = std::move(value);
  return *this;
}

Option& Option::hidden() {
  isHidden = true;
  return *this;
}

void Option::accept(const std::string& text) const {
  if (!choices.empty() && std::ranges::find(choices, text) == choices.end()) {
    throw UsageError(fmt::format("{} takes one of {}, not `{}`", name, fmt::join(choices, ", "), text));
  }
  store(*this, text);
}

void Option::refuseNumber(const std::string& text, const std::string& least, const std::string& most) const {
  throw UsageError(fmt::format("{} takes a whole number from {} to {}, not `{}`", name, least, most, text));
}

}  // namespace pbml::cli
