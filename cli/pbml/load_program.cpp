#include "cli/pbml/load_program.hpp"

#include "cli/common/console.hpp"
#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"

namespace pbml::cli {

std::shared_ptr<const Program> loadProgram(const std::filesystem::path& world,
                                           const std::optional<std::filesystem::path>& phasesFile) {
  try {
    WorldFiles files = loadWorld(world, {phasesFile});
    const Compilation compilation = compile(files);
    writeDiagnostics(compilation.diagnostics, compilation.sources);
    if (!compilation.program) throw CommandError(ExitStatus::BadInput, "the world has errors, so nothing was run");
    return compilation.program;
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }
}

ExitStatus reportFault(const vm::Fault& fault, const Program& program) {
  writeDiagnostics({&fault.diagnostic(), 1}, program.sources);
  return ExitStatus::RuntimeError;
}

}  // namespace pbml::cli
