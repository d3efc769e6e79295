#include "host/html/markup.hpp"

#include <fmt/core.h>

#include "core/text/terminal_text.hpp"

namespace pbml::html {

std::string escape(std::string_view text) {
  std::string safe;
  for (const char letter : escapeLinesForTerminal(text)) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      case '\'': safe += "&#39;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view style, std::string_view content) {
  if (content.empty()) return {};
  if (style.empty()) return fmt::format("<{0}>{1}</{0}>", tag, content);
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, style, content);
}

std::string section(std::string_view title, std::string_view content) {
  return content.empty() ? "" : fmt::format("<section>\n<h2>{}</h2>\n{}\n</section>\n", title, content);
}

std::string foldout(std::string_view summary, std::string_view content, bool open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", summary, content);
}

}  // namespace pbml::html
