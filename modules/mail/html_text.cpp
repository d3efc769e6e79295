#include <libxml/HTMLparser.h>

#include <algorithm>
#include <array>

#include "modules/mail/functions.hpp"

namespace pbml::mail {
namespace {

constexpr std::array<std::string_view, 4> kUnseenTags = {"head", "script", "style", "title"};
constexpr std::array<std::string_view, 15> kBlockTags = {"blockquote", "div", "h1", "h2",  "h3",    "h4", "hr", "li",
                                                         "ol",         "p",   "dt", "pre", "table", "tr", "ul"};

std::string_view viewOf(const xmlChar* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

bool attributeHolds(const xmlNode& node, const char* name, std::string_view part) {
  const xmlAttr* attribute = xmlHasProp(&node, reinterpret_cast<const xmlChar*>(name));
  return attribute != nullptr && attribute->children != nullptr &&
         viewOf(attribute->children->content).find(part) != std::string_view::npos;
}

struct TextStyle {
  bool quoted = false;
  bool keepsLines = false;
};

class PageReader {
 public:
  /// libxml2 nests no deeper than 256.
  void read(const xmlNode* node, TextStyle style) {
    for (; node != nullptr; node = node->next) {
      if (node->type == XML_TEXT_NODE) readText(viewOf(node->content), style);
      if (node->type == XML_ELEMENT_NODE) readElement(*node, style);
    }
  }

  std::string take() { return std::move(text_); }

 private:
  bool atLineStart() const { return text_.empty() || text_.back() == '\n'; }

  void endLine() {
    if (!atLineStart()) text_ += '\n';
  }

  void readText(std::string_view text, TextStyle style) {
    for (const char letter : text) {
      const bool isSpace = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
      if (letter == '\n' && style.keepsLines) {
        text_ += '\n';
      } else if (!isSpace) {
        if (style.quoted && atLineStart()) text_ += "> ";
        text_ += letter;
      } else if (!atLineStart() && text_.back() != ' ') {
        text_ += ' ';
      }
    }
  }

  void readElement(const xmlNode& node, TextStyle style) {
    const std::string_view tag = viewOf(node.name);
    if (std::ranges::find(kUnseenTags, tag) != kUnseenTags.end()) return;
    const bool isBlock = std::ranges::find(kBlockTags, tag) != kBlockTags.end();
    if (isBlock) endLine();
    if (tag == "br") text_ += '\n';
    if (tag == "td") readText(" ", style);
    if (attributeHolds(node, "class", "gmail_signature") || attributeHolds(node, "id", "Signature")) return;
    style.quoted = style.quoted || tag == "blockquote" || attributeHolds(node, "class", "yahoo_quoted");
    style.keepsLines = style.keepsLines || tag == "pre" || attributeHolds(node, "style", "white-space: pre") ||
                       attributeHolds(node, "style", "white-space:pre");
    read(node.children, style);
    if (isBlock) endLine();
  }

  std::string text_;
};

}  // namespace

std::string htmlToText(std::string_view html) {
  constexpr int kOptions =
      HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> page(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8", kOptions), xmlFreeDoc);
  PageReader reader;
  if (page) reader.read(page->children, {});
  return reader.take();
}

}  // namespace pbml::mail
