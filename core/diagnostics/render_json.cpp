#include <algorithm>

#include "core/diagnostics/render.hpp"
#include "core/json/writer.hpp"

namespace pbml {
namespace {

void writeDiagnostic(JsonWriter& json, const Diagnostic& diagnostic, const SourceSet& sources) {
  const Span span = diagnostic.span;
  const LineColumn begin = span.valid() ? sources[span.file].position(span.begin) : LineColumn{};
  const LineColumn end = span.valid() ? sources[span.file].position(std::max(span.begin, span.end)) : LineColumn{};
  json.object([&] {
    json.member("file", span.valid() ? sources.displayPath(span.file) : sources.describe(span));
    json.member("line", begin.line);
    json.member("column", begin.column);
    json.member("endLine", end.line);
    json.member("endColumn", end.column);
    json.member("severity", name(severity(diagnostic.code)));
    json.member("code", name(diagnostic.code));
    json.member("message", diagnostic.message);
    json.member("fix", diagnostic.fix ? std::optional(diagnostic.fix->advice) : std::nullopt);
  });
}

}  // namespace

std::string renderJson(std::span<const Diagnostic> diagnostics, const SourceSet& sources) {
  std::string text;
  JsonWriter json(text, JsonLayout::Lines);
  json.list(diagnostics, [&](const Diagnostic& diagnostic) { writeDiagnostic(json, diagnostic, sources); });
  return text + '\n';
}

}  // namespace pbml
