#include "cli/common/completion.hpp"

#include <fmt/format.h>

namespace pbml::cli {
namespace {

bool takesFolder(const Option& option) {
  const std::string& value = option.valueName;
  return value.find("WORLD") != std::string::npos || value == "GAME" || value == "DIR";
}

bool takesFile(const Option& option) { return option.valueName == "FILE" || option.valueName == "PATH"; }

/// Where the script has no reply, bash completes paths.
constexpr std::string_view kBashScript = R"(_{0}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  if ((COMP_CWORD == 1)); then
    words='{1}--help --version'
  else
    case ${{COMP_WORDS[1]}} in
{2}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _{0} {0}
)";

std::string bashCase(const Command& command) {
  std::string options;
  std::string values;
  std::string argumentWords;
  for (const Option& option : command.options()) {
    if (option.isHidden) continue;
    const std::string choices = fmt::to_string(fmt::join(option.choices, " "));
    if (option.kind == Option::Kind::Argument) {
      argumentWords += choices;
    } else {
      options += option.name + " ";
    }
    if (option.kind == Option::Kind::Valued)
      values += fmt::format("          {},*) words='{}' ;;\n", option.name, choices);
  }
  return fmt::format(
      "      {})\n        case $previous,$current in\n{}          *,-*) words='{}--help' ;;\n"
      "          *) words='{}' ;;\n        esac ;;\n",
      command.name(), values, options, argumentWords);
}

std::string bashScript(const Application& application) {
  std::string names;
  std::string cases;
  for (const auto& command : application.commands) {
    names += command->name() + " ";
    cases += bashCase(*command);
  }
  return fmt::format(kBashScript, application.name, names, cases);
}

constexpr std::string_view kZshScript = R"(#compdef {0}
if ((CURRENT == 2)); then
  local -a subcommands=(
{1}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{2}esac
)";

/// For a place inside single quotes, where zsh's completion system also gives a meaning to brackets and colons.
std::string zshText(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == ':' || letter == '\\') escaped += '\\';
    escaped += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return escaped;
}

std::string zshAction(const Option& option) {
  if (!option.choices.empty()) return fmt::format("({})", fmt::join(option.choices, " "));
  if (takesFolder(option)) return "_files -/";
  return takesFile(option) ? "_files" : " ";
}

std::string zshSpecification(const Option& option) {
  const std::string_view repeat = option.isRepeatable ? "*" : "";
  const std::string value = fmt::format(":{}:{}", zshText(option.valueName), zshAction(option));
  if (option.kind == Option::Kind::Argument) return fmt::format("{}{}", repeat, value);
  if (option.kind == Option::Kind::Flag) return fmt::format("{}[{}]", option.name, zshText(option.help));
  return fmt::format("{}{}=[{}]{}", repeat, option.name, zshText(option.help), value);
}

std::string zshScript(const Application& application) {
  std::string names;
  std::string cases;
  for (const auto& command : application.commands) {
    names += fmt::format("    '{}:{}'\n", command->name(), zshText(command->summary()));
    cases += fmt::format("  {})\n    _arguments '--help[Show the help]'", command->name());
    for (const Option& option : command->options()) {
      if (!option.isHidden) cases += fmt::format(" \\\n      '{}'", zshSpecification(option));
    }
    cases += " ;;\n";
  }
  return fmt::format(kZshScript, application.name, names, cases);
}

}  // namespace

std::string completionScript(const Application& application, std::string_view shell) {
  if (shell == "bash") return bashScript(application);
  if (shell == "zsh") return zshScript(application);
  throw UsageError("--completion takes one of bash, zsh");
}

}  // namespace pbml::cli
