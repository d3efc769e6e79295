#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "cli/common/exit_status.hpp"
#include "compiler/input/world_files.hpp"
#include "core/program/program.hpp"
#include "host/engine/rules/rules.hpp"
#include "vm/value/fault.hpp"

namespace pbml::cli {

struct CompiledWorld {
  WorldFiles files;
  std::shared_ptr<const Program> program;
};

/// Compiles a world, and writes its errors and warnings to standard error. Throws `CommandError` if there is no
/// program.
CompiledWorld compileWorld(const std::filesystem::path& world, const std::optional<std::filesystem::path>& phasesFile);
/// The same for a caller that has no use for the source, and so can also take a .pbc file.
std::shared_ptr<const Program> loadProgram(const std::filesystem::path& world,
                                           const std::optional<std::filesystem::path>& phasesFile);

/// Writes a run-time error to standard error.
ExitStatus reportFault(const vm::Fault& fault, const Program& program);

CompiledWorld compileWorld(WorldFiles files);

/// Throws `UsageError` at a bad option, and `vm::Fault` if computing a constant fails.
std::shared_ptr<const host::Rules> makeRules(std::shared_ptr<const Program> program, const host::RulesOptions& options);

}  // namespace pbml::cli
