#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/diagnostics/render.hpp"

namespace pbml {
namespace {

nlohmann::ordered_json diagnosticToJson(const Diagnostic& diagnostic, const SourceSet& sources) {
  const Span span = diagnostic.span;
  const LineColumn begin = span.valid() ? sources[span.file].position(span.begin) : LineColumn{};
  const LineColumn end = span.valid() ? sources[span.file].position(std::max(span.begin, span.end)) : LineColumn{};
  return {
      {"file", span.valid() ? sources.displayPath(span.file) : sources.describe(span)},
      {"line", begin.line},
      {"column", begin.column},
      {"endLine", end.line},
      {"endColumn", end.column},
      {"severity", name(severity(diagnostic.code))},
      {"code", name(diagnostic.code)},
      {"message", diagnostic.message},
      {"fix", diagnostic.fix ? nlohmann::ordered_json(diagnostic.fix->advice) : nullptr},
  };
}

}  // namespace

std::string renderJson(std::span<const Diagnostic> diagnostics, const SourceSet& sources) {
  auto list = nlohmann::ordered_json::array();
  for (const Diagnostic& diagnostic : diagnostics) list.push_back(diagnosticToJson(diagnostic, sources));
  // A file's name need not be UTF-8.
  return list.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace pbml
