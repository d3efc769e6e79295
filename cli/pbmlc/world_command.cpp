#include "cli/pbmlc/world_command.hpp"

#include <algorithm>
#include <utility>

#include "cli/common/console.hpp"
#include "compiler/sema/model/reporter.hpp"

namespace pbml::cli {

WorldCommand::WorldCommand(std::string name, std::string summary, const std::string& valueName, std::string help)
    : Command(std::move(name), std::move(summary)) {
  argument(valueName, std::move(help), path_).required();
  option("--phases-file", "FILE", "Use this file instead of the world's 0.phases", loadOptions_.phasesFile);
}

Compilation WorldCommand::compileWorld(const CompileOptions& options) const {
  WorldFiles files = loadWorld(path_, loadOptions_);
  return compile(files, options);
}

Compilation WorldCommand::compileOrFail() const {
  Compilation compilation = compileWorld();
  writeDiagnostics(compilation.diagnostics, compilation.sources);
  if (compilation.hasErrors()) throw CommandError(ExitStatus::BadInput, "the world has " + tally(compilation));
  return compilation;
}

std::string tally(const Compilation& compilation) {
  std::string text;
  for (const Severity level : {Severity::Error, Severity::Warning}) {
    const auto count = std::count_if(compilation.diagnostics.begin(), compilation.diagnostics.end(),
                                     [&](const Diagnostic& diagnostic) { return severity(diagnostic.code) == level; });
    if (count > 0) text += (text.empty() ? "" : ", ") + sema::counted(static_cast<size_t>(count), pbml::name(level));
  }
  return text;
}

}  // namespace pbml::cli
