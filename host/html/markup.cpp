#include "host/html/markup.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "core/text/terminal_text.hpp"

namespace pbml::html {
namespace {

constexpr std::string_view entityFor(char letter) {
  switch (letter) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    default: return {};
  }
}

void appendWithEntities(std::string& html, std::string_view text) {
  size_t copied = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const std::string_view entity = entityFor(text[index]);
    if (entity.empty()) continue;
    html.append(text.substr(copied, index - copied)).append(entity);
    copied = index + 1;
  }
  html += text.substr(copied);
}

bool needsNoEscape(std::string_view text) {
  static constexpr auto kIsSpecial = [] {
    std::array<bool, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte)
      table[byte] = byte < ' ' || byte > '~' || !entityFor(static_cast<char>(byte)).empty();
    return table;
  }();
  return std::ranges::none_of(text, [](unsigned char byte) { return kIsSpecial[byte]; });
}

}  // namespace

void Markup::insert(double number) {
  std::array<char, sizeof "-2.2250738585072014e-308"> digits{};
  html_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), std::round(number * 10) / 10));
}

void Markup::insertWhole(int64_t number) {
  const fmt::format_int digits(number);
  html_.append(digits.data(), digits.size());
}

void Markup::addText(std::string_view text) {
  if (needsNoEscape(text)) {
    html_ += text;
  } else {
    appendWithEntities(html_, escapeLinesForTerminal(text));
  }
}

Markup escape(std::string_view text) {
  Markup escaped;
  escaped.addText(text);
  return escaped;
}

Markup element(Tags tag, std::string_view style, const Markup& content) {
  if (content.empty()) return {};
  if (style.empty()) return markup("<{}>{}</{}>", tag.html, content, tag.html);
  return markup(R"(<{} class="{}">{}</{}>)", tag.html, style, content, tag.html);
}

Markup titledPart(std::string_view title, const Markup& content, std::string_view part) {
  if (content.empty()) return {};
  return markup("<section data-part=\"{}\">\n{}\n{}\n</section>\n", part, element("h2", "", escape(title)), content);
}

Markup foldout(const Markup& summary, const Markup& content, bool open) {
  return markup("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", summary, content);
}

}  // namespace pbml::html
