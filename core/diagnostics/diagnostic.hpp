#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/diagnostics/codes.hpp"
#include "core/source/span.hpp"

namespace pbml {

/// A related place, or without a valid span a remark of its own.
struct Note {
  Span span;
  std::string message;
};

/// What to do about a diagnostic.
struct Fix {
  /// For people: "write `inc num by 4;`".
  std::string advice;
  /// For editors: the text that replaces `span`, where the change is mechanical.
  std::optional<std::string> replacement = {};
  Span span = {};
};

struct Diagnostic {
  Code code;
  Span span;
  std::string message;
  std::vector<Note> notes = {};
  std::optional<Fix> fix = {};
};

}  // namespace pbml
