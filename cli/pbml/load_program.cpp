#include "cli/pbml/load_program.hpp"

#include "cli/common/console.hpp"
#include "compiler/driver/compile.hpp"
#include "compiler/input/load_world.hpp"
#include "core/program/bytecode_file.hpp"

namespace pbml::cli {

CompiledWorld compileWorld(const std::filesystem::path& world, const std::optional<std::filesystem::path>& phasesFile) {
  if (isBytecodePath(world))
    throw UsageError("a game keeps the source of its rules: name the world's folder, not a .pbc");
  return compileWorld(loadWorld(world, {phasesFile}));
}

CompiledWorld compileWorld(WorldFiles files) {
  const Compilation compilation = compile(files);
  writeDiagnostics(compilation.diagnostics, compilation.sources);
  if (!compilation.program) throw CommandError(ExitStatus::BadInput, "the world has errors, so nothing was run");
  return {std::move(files), compilation.program};
}

std::shared_ptr<const Program> loadProgram(const std::filesystem::path& world,
                                           const std::optional<std::filesystem::path>& phasesFile) {
  if (!isBytecodePath(world)) return compileWorld(world, phasesFile).program;
  if (phasesFile) throw UsageError("a .pbc file has its phases built in: give --phases-file to `pbmlc build`");
  return std::make_shared<const Program>(readBytecodeFile(world));
}

std::shared_ptr<const host::Rules> makeRules(std::shared_ptr<const Program> program,
                                             const host::RulesOptions& options) {
  try {
    return std::make_shared<const host::Rules>(std::move(program), options);
  } catch (const vm::BadOption& bad) {
    throw UsageError(bad.what());
  }
}

ExitStatus reportFault(const vm::Fault& fault, const Program& program) {
  writeDiagnostics({&fault.diagnostic(), 1}, program.sources);
  return ExitStatus::RuntimeError;
}

}  // namespace pbml::cli
