#include "compiler/driver/compile.hpp"

#include <algorithm>

#include "compiler/lower/lower.hpp"
#include "compiler/sema/check_world.hpp"

namespace pbml {

bool Compilation::hasErrors() const {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& diagnostic) { return severity(diagnostic.code) == Severity::Error; });
}

Compilation compile(WorldFiles& files, const CompileOptions& options) {
  return compile(files, parseWorld(files), options);
}

Compilation compile(WorldFiles& files, const ParsedWorld& parsed, const CompileOptions& options) {
  Compilation result;
  result.model = sema::checkWorld(files, parsed, options.index);
  result.sources = result.model->program.sources;
  result.diagnostics = parsed.diagnostics();
  const std::vector<Diagnostic>& found = result.model->report.diagnostics();
  result.diagnostics.insert(result.diagnostics.end(), found.begin(), found.end());
  std::stable_sort(result.diagnostics.begin(), result.diagnostics.end(),
                   [](const Diagnostic& one, const Diagnostic& other) { return one.span < other.span; });
  if (!options.checkOnly && !result.hasErrors()) {
    result.program = std::make_shared<const Program>(lower::lowerWorld(*result.model));
  }
  return result;
}

}  // namespace pbml
