// The only file that includes CLI11, which is slow to compile.
#include "cli/common/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "cli/common/completion.hpp"
#include "cli/common/console.hpp"
#include "cli/common/help.hpp"
#include "cli/common/man_page.hpp"
#include "core/text/nearest_name.hpp"
#include "core/version.hpp"

namespace pbml::cli {
namespace {

Command& findCommand(const Application& application, const std::string& word) {
  NearestName search(word);
  for (const auto& command : application.commands) {
    if (command->name() == word) return *command;
    search.consider(command->name());
  }
  throw UsageError(fmt::format("there is no command `{}`{}\nRun `{} --help` for the list.", word, search.suggestion(),
                               application.name));
}

/// The answer to an option that stands in place of a command.
std::optional<std::string> describeProgram(const Application& application, const std::vector<std::string>& arguments) {
  const std::string& first = arguments.front();
  const std::string second = arguments.size() > 1 ? arguments[1] : "";
  if (first == "--version") return fmt::format("{} {}\n", application.name, kVersion);
  if (first == "--man-page") return manPage(application);
  if (first == "--completion") return completionScript(application, second);
  if (first != "--help" && first != "-h" && first != "help") return std::nullopt;
  return second.empty() ? applicationHelp(application) : commandHelp(application, findCommand(application, second));
}

CLI::Option* declareOption(CLI::App& parser, const Option& option) {
  const std::string names = option.shortName.empty() ? option.name : option.shortName + "," + option.name;
  if (option.kind == Option::Kind::Flag) {
    if (option.bareValue) return parser.add_flag(fmt::format("{}{{{}}}", names, *option.bareValue));
    return parser.add_flag(names)->disable_flag_override();
  }
  CLI::Option* declared = parser.add_option(names)->type_name(option.valueName);
  if (!option.isRepeatable) return declared->take_last();
  if (option.isGreedy || option.kind == Option::Kind::Argument) declared->expected(1, -1)->allow_extra_args();
  return declared->take_all();
}

[[noreturn]] void refuseExtra(const Command& command, const std::string& word) {
  if (!word.starts_with('-') || word == "-")
    throw UsageError(fmt::format("`{}` is one argument too many; a flag takes one value each time", word));
  const std::string given = word.substr(0, word.find('='));
  NearestName search(given);
  for (const Option& option : command.options()) search.consider(option.name);
  throw UsageError(fmt::format("there is no option `{}`{}", given, search.suggestion()));
}

/// False if the help was asked for.
bool fillOptions(const Command& command, std::vector<std::string> arguments) {
  CLI::App parser;
  parser.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  for (const Option& option : command.options()) declared.emplace_back(&option, declareOption(parser, option));
  try {
    std::ranges::reverse(arguments);
    parser.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") refuseExtra(command, extra);
  }
  for (const auto& [option, parsed] : declared) {
    if (option->isRequired && parsed->empty()) throw UsageError(option->name + " is missing");
  }
  // Values are stored in the order typed, because `--bot a --player b` seats them in that order.
  std::map<const CLI::Option*, size_t> stored;
  for (const CLI::Option* parsed : parser.parse_order()) {
    const auto entry = std::ranges::find_if(declared, [&](const auto& pair) { return pair.second == parsed; });
    size_t& next = stored[parsed];
    if (entry != declared.end() && next < parsed->results().size()) entry->first->accept(parsed->results()[next++]);
  }
  return true;
}

}  // namespace

Command* parseCommandLine(const Application& application, const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    writeMessage(applicationHelp(application) + "\n");
    throw UsageError("name a command");
  }
  if (const std::optional<std::string> answer = describeProgram(application, arguments)) {
    writeOutput(*answer);
    return nullptr;
  }

  Command& command = findCommand(application, arguments.front());
  try {
    if (fillOptions(command, {arguments.begin() + 1, arguments.end()})) return &command;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}\nUsage: {}\nRun `{} {} --help` for more.", error.what(),
                                 usageLine(application, command), application.name, command.name()));
  }
  writeOutput(commandHelp(application, command));
  return nullptr;
}

}  // namespace pbml::cli
