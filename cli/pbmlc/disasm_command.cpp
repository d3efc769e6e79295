#include <memory>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "compiler/ide/views/listing.hpp"
#include "core/program/bytecode_file.hpp"

namespace pbml::cli {
namespace {

class DisasmCommand : public WorldCommand {
 public:
  DisasmCommand() : WorldCommand("disasm", "List the bytecode of a world", "PATH", "A world's folder or a .pbc file") {}

  ExitStatus run() override {
    writeOutput(isBytecodePath(path()) ? listProgram(readBytecodeFile(path())) : listProgram(*compileOrFail().program));
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> disasmCommand() { return std::make_unique<DisasmCommand>(); }

}  // namespace pbml::cli
