#include "compiler/ide/format/format.hpp"

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "compiler/ide/format/layout.hpp"

namespace pbml::ide {
namespace {

constexpr size_t kColumns = 120;

/// Block comments bring their own line endings along, of any kind.
std::string withLineEnding(std::string_view text, std::string_view ending) {
  std::string result;
  result.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    result += text[i] == '\n' || text[i] == '\r' ? ending : text.substr(i, 1);
  }
  return result;
}

}  // namespace

std::optional<std::string> format(const ast::File& file) {
  if (!file.diagnostics.empty()) return std::nullopt;
  const std::string_view text = file.source->text();
  const syntax::Lexed before = syntax::tokenize(text);
  Document document;
  TokenWriter writer(text, before, document);
  Layout(writer).file(file);

  const size_t firstEnding = std::min(text.find_first_of("\r\n"), text.size());
  std::string formatted =
      withLineEnding(document.render(kColumns), text.substr(firstEnding, 2) == "\r\n" ? "\r\n" : "\n");

  // A designer's file is about to be replaced, so a fault in the layout must not get that far.
  const syntax::Lexed after = syntax::tokenize(formatted);
  if (!std::ranges::equal(before.tokens, after.tokens, {}, &syntax::Token::text, &syntax::Token::text) ||
      before.comments.size() != after.comments.size()) {
    throw std::logic_error("formatting would have changed " + file.source->path());
  }
  return formatted;
}

}  // namespace pbml::ide
