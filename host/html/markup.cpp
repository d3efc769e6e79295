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
  unsigned char special = 0;
  for (const char letter : text)
    special |=
        static_cast<unsigned char>(letter == '&' || letter == '<' || letter == '>' || letter == '"' || letter == '\'');
  if (special == 0) {
    html += text;
    return;
  }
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

std::string insertionOf(std::string_view text) { return escape(text).take(); }

void Markup::addText(std::string_view text) {
  if (isPrintableAscii(text)) return appendWithEntities(html_, text);
  appendWithEntities(html_, escapeLinesForTerminal(text));
}

Markup escape(std::string_view text) {
  Markup escaped;
  escaped.addText(text);
  return escaped;
}

Markup element(Tags tag, std::string_view style, const Markup& content) {
  if (content.empty()) return {};
  if (style.empty()) return markup("<{0}>{1}</{0}>", tag.html, content);
  return markup(R"(<{0} class="{1}">{2}</{0}>)", tag.html, style, content);
}

Markup titledPart(std::string_view title, const Markup& content, std::string_view part) {
  if (content.empty()) return {};
  return markup("<section data-part=\"{}\">\n{}\n{}\n</section>\n", part, element("h2", "", escape(title)), content);
}

Markup foldout(const Markup& summary, const Markup& content, bool open) {
  return markup("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", summary, content);
}

}  // namespace pbml::html
