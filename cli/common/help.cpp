#include "cli/common/help.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pbml::cli {
namespace {

std::string helpSection(std::string_view title, const HelpRows& rows) {
  size_t width = 0;
  for (const auto& [label, text] : rows) width = std::max(width, label.size());
  std::string section = rows.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const auto& [label, text] : rows) section += fmt::format("  {:{}}  {}\n", label, width, text);
  return section;
}

}  // namespace

HelpRows programOptions() {
  return {{"-h, --help", "Show this help; after a command, show its own"},
          {"--version", "Show the version"},
          {"--completion bash|zsh", "Write a completion script for the shell"},
          {"--man-page", "Write the manual page"}};
}

std::string optionLabel(const Option& option) {
  const std::string_view more = !option.isRepeatable                                       ? ""
                                : option.isGreedy || option.kind == Option::Kind::Argument ? "..."
                                                                                           : " (repeatable)";
  if (option.kind == Option::Kind::Argument) return fmt::format("{}{}", option.name, more);
  std::string names = option.shortName.empty() ? option.name : option.shortName + ", " + option.name;
  const std::string value = option.choices.empty() ? option.valueName : fmt::to_string(fmt::join(option.choices, "|"));
  if (option.bareValue) return fmt::format("{}[={}]", names, value);
  if (option.kind == Option::Kind::Flag) return names;
  return fmt::format("{} {}{}", names, value, more);
}

std::string usageLine(const Application& application, const Command& command) {
  std::string line = application.name + " " + command.name();
  bool hasOthers = false;
  for (const Option& option : command.options()) {
    if (option.kind == Option::Kind::Argument) {
      line += option.isRequired ? " " + optionLabel(option) : " [" + optionLabel(option) + "]";
    } else if (option.isRequired) {
      line += fmt::format(" {} {}", option.name, option.valueName);
    } else {
      hasOthers = hasOthers || !option.isHidden;
    }
  }
  return hasOthers ? line + " [OPTIONS]" : line;
}

std::string applicationHelp(const Application& application) {
  HelpRows commands;
  for (const auto& command : application.commands) commands.emplace_back(command->name(), command->summary());
  return fmt::format("{}\n\nUsage: {} COMMAND [OPTIONS]\n{}{}", application.summary, application.name,
                     helpSection("Commands", commands), helpSection("Options", programOptions()));
}

std::string commandHelp(const Application& application, const Command& command) {
  HelpRows arguments;
  HelpRows options;
  for (const Option& option : command.options()) {
    if (option.isHidden) continue;
    (option.kind == Option::Kind::Argument ? arguments : options).emplace_back(optionLabel(option), option.help);
  }
  return fmt::format("{}\n\nUsage: {}\n{}{}", command.summary(), usageLine(application, command),
                     helpSection("Arguments", arguments), helpSection("Options", options));
}

}  // namespace pbml::cli
