#include "core/diagnostics/explain.hpp"

#include <fmt/core.h>

#include "embedded/explanations.hpp"

namespace pbml {

std::string explain(Code code) {
  std::string text = fmt::format("{}[{}]: {}\n", name(severity(code)), name(code), summary(code));
  const std::string path = fmt::format("{}.txt", name(code));
  for (const EmbeddedFile& file : embedded::explanations()) {
    if (file.path == path) text += fmt::format("\n{}", file.content);
  }
  return text;
}

}  // namespace pbml
