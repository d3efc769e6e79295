#include "cli/common/man_page.hpp"

#include <fmt/core.h>

#include "cli/common/help.hpp"
#include "core/text/utf8.hpp"
#include "core/version.hpp"

namespace pbml::cli {
namespace {

constexpr std::string_view kClosingSections = R"(.SH EXIT STATUS
.TP
.B 0
Done, perhaps with warnings.
.TP
.B 1
The input is at fault: compile errors, refused orders, failed tests or a difference found.
.TP
.B 2
Bad usage, or a file that cannot be read or written.
.TP
.B 3
A run-time error stopped the turn, and nothing was saved.
.TP
.B 70
A fault in PbML itself.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, messages have no colour.
.SH SEE ALSO
.BR pbml (1),
.BR pbmlc (1),
and the manual and example worlds in share/doc/pbml.
)";

std::string roffText(std::string_view text) {
  // The empty first character keeps a leading full stop from being a request.
  std::string escaped = "\\&";
  for (size_t offset = 0; offset < text.size();) {
    const DecodedCodePoint next = codePointAt(text, offset);
    offset += next.length;
    switch (next.value) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '"': escaped += "\\(dq"; break;
      case '`': escaped += "\\(ga"; break;
      case '\n': escaped += ' '; break;
      default:
        escaped += next.value < 0x80 ? std::string(1, static_cast<char>(next.value))
                                     : fmt::format("\\[u{:04X}]", static_cast<uint32_t>(next.value));
    }
  }
  return escaped;
}

std::string roffItem(std::string_view label, std::string_view text) {
  return fmt::format(".TP\n.B {}\n{}\n", roffText(label), roffText(text));
}

}  // namespace

std::string manPage(const Application& application) {
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"PbML {1}\" \"PbML Manual\"\n.SH NAME\n{0} \\- {2}\n"
      ".SH SYNOPSIS\n.B {0}\n.I COMMAND\n.RI [ OPTIONS ]\n.SH COMMANDS\n",
      application.name, kVersion, roffText(application.summary));
  for (const auto& command : application.commands) {
    page += fmt::format(".SS {}\n{}\n", roffText(usageLine(application, *command)), roffText(command->summary()));
    for (const Option& option : command->options()) {
      if (!option.isHidden) page += roffItem(optionLabel(option), option.help);
    }
  }
  page += ".SH OPTIONS\n";
  for (const auto& [label, text] : programOptions()) page += roffItem(label, text);
  return page.append(kClosingSections);
}

}  // namespace pbml::cli
