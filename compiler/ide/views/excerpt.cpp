#include "compiler/ide/views/excerpt.hpp"

#include "core/text/terminal_text.hpp"

namespace pbml {

std::string excerpt(const sema::Model& model, Span span) {
  constexpr size_t kLongest = 60;
  std::string line;
  for (const char letter : model.source(span)) {
    const bool isSpace = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    if (!isSpace || !line.ends_with(' ')) line += isSpace ? ' ' : letter;
  }
  return abbreviate(escapeForTerminal(line), kLongest);
}

}  // namespace pbml
