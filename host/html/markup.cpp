#include "host/html/markup.hpp"

#include "core/text/terminal_text.hpp"

namespace pbml::html {
namespace {

std::string_view entityFor(char letter) {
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

}  // namespace

std::string_view insertionOf(const Markup& markup) { return markup.html(); }

bool needsNoEscape(std::string_view text) {
  unsigned char special = 0;
  for (const unsigned char letter : text) {
    special |= static_cast<unsigned char>(letter < ' ' || letter > '~' || letter == '&' || letter == '<' ||
                                          letter == '>' || letter == '"' || letter == '\'');
  }
  return special == 0;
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
  return (style.empty() ? Markup() + "<" + tag + ">" : markup(R"(<{} class="{}">)", tag.html, style)) + content + "</" +
         tag + ">";
}

Markup titledPart(std::string_view title, const Markup& content, std::string_view part) {
  if (content.empty()) return {};
  return markup("<section data-part=\"{}\">\n{}\n", part, element("h2", "", escape(title))) + content +
         "\n</section>\n";
}

Markup foldout(const Markup& summary, const Markup& content, bool open) {
  return markup("<details{}><summary>{}</summary>\n", open ? " open" : "", summary) + content + "</details>\n";
}

}  // namespace pbml::html
