#pragma once

#include <deque>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "cli/common/exit_status.hpp"
#include "cli/common/option.hpp"

namespace pbml::cli {

/// One command of a program. Its constructor ties each option to a member, which is filled in before `run`.
/// A member may be a string, a path or an integer, or an optional or vector of those; a vector makes it repeatable.
class Command {
 public:
  Command(std::string name, std::string summary) : name_(std::move(name)), summary_(std::move(summary)) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// May throw `CommandError` and `FileError`.
  virtual ExitStatus run() = 0;

  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }
  const std::deque<Option>& options() const { return options_; }

  /// A positional argument; optional unless `required()` is called on the result.
  template <typename Variable>
  Option& argument(const std::string& valueName, std::string help, Variable& variable) {
    return bind({Option::Kind::Argument, valueName, std::move(help), valueName}, variable);
  }

  template <typename Variable>
  Option& option(std::string longName, std::string valueName, std::string help, Variable& variable) {
    return bind({Option::Kind::Valued, std::move(longName), std::move(help), std::move(valueName)}, variable);
  }

  Option& flag(std::string longName, std::string help, bool& variable) {
    Option& added = options_.emplace_back(Option{Option::Kind::Flag, std::move(longName), std::move(help)});
    added.store = [&variable](const Option&, const std::string&) { variable = true; };
    return added;
  }

 private:
  template <typename Variable>
  Option& bind(Option declared, Variable& variable) {
    if constexpr (requires { variable.emplace_back(); }) declared.isRepeatable = true;
    declared.store = [&variable](const Option& self, const std::string& text) { storeValue(self, text, variable); };
    return options_.emplace_back(std::move(declared));
  }

  std::string name_;
  std::string summary_;
  std::deque<Option> options_;
};

}  // namespace pbml::cli
