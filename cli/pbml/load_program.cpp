#include "cli/pbml/load_program.hpp"

#include "cli/common/console.hpp"
#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "core/program/bytecode_file.hpp"

namespace pbml::cli {

std::shared_ptr<const Program> loadProgram(const std::filesystem::path& world,
                                           const std::optional<std::filesystem::path>& phasesFile) {
  if (isBytecodePath(world)) {
    if (phasesFile) throw UsageError("a .pbc file has its phases built in: give --phases-file to `pbmlc build`");
    return std::make_shared<const Program>(readBytecodeFile(world));
  }
  WorldFiles files = loadWorld(world, {phasesFile});
  const Compilation compilation = compile(files);
  writeDiagnostics(compilation.diagnostics, compilation.sources);
  if (!compilation.program) throw CommandError(ExitStatus::BadInput, "the world has errors, so nothing was run");
  return compilation.program;
}

ExitStatus reportFault(const vm::Fault& fault, const Program& program) {
  writeDiagnostics({&fault.diagnostic(), 1}, program.sources);
  return ExitStatus::RuntimeError;
}

}  // namespace pbml::cli
