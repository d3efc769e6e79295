#pragma once

#include <optional>
#include <string>

#include "compiler/ide/workspace/analysis.hpp"

namespace pbml::ide {

struct Hover {
  Span span;
  /// PbML.
  std::string signature;
  /// Markdown: the `///` text, and for an attribute how it is written.
  std::string text;
};

std::optional<Hover> hoverAt(const Cursor& cursor);

}  // namespace pbml::ide
