#include <memory>
#include <string>

#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "compiler/input/load_world.hpp"
#include "core/io/file.hpp"
#include "core/program/bytecode_file.hpp"

namespace pbml::cli {
namespace {

class BuildCommand : public WorldCommand {
 public:
  BuildCommand() : WorldCommand("build", "Compile a world to bytecode, for trial runs by this release") {
    option("--output", "FILE", "The .pbc file to write", output_).alias("-o").required();
  }

  ExitStatus run() override {
    if (isSourceFileName(output_) || output_.filename() == kPhasesFileName) {
      throw UsageError(output_.string() + " is the name of a source file: give the output a name that ends in .pbc");
    }
    Program program = *compileOrFail().program;
    // The file is then the same wherever the world stands.
    program.sources.displayRoot.clear();
    writeFile(output_, encodeProgram(program));
    return ExitStatus::Done;
  }

 private:
  std::filesystem::path output_;
};

}  // namespace

std::unique_ptr<Command> buildCommand() { return std::make_unique<BuildCommand>(); }

}  // namespace pbml::cli
