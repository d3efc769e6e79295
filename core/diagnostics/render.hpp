#pragma once

#include <span>
#include <string>

#include "core/diagnostics/diagnostic.hpp"
#include "core/source/source_file.hpp"

namespace pbml {

struct TextStyle {
  bool colour = false;
};

/// `path:line:column: error[name]: message`, the marked source line, the notes and the fix; ends with a line feed.
/// It is safe to show on a terminal, whatever the source holds.
std::string renderText(const Diagnostic& diagnostic, const SourceSet& sources, TextStyle style = {});

/// A list of `{file, line, column, endLine, endColumn, severity, code, message, fix}`; ends with a line feed.
/// The end is the place just after the span, and `fix` is the advice or null.
std::string renderJson(std::span<const Diagnostic> diagnostics, const SourceSet& sources);

}  // namespace pbml
