#include <memory>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "compiler/ide/views/listing.hpp"
#include "core/program/bytecode_file.hpp"
#include "stdlib/natives.hpp"
#include "vm/ir/print.hpp"
#include "vm/passes/passes.hpp"
#include "vm/value/fault.hpp"

namespace pbml::cli {
namespace {

class DisasmCommand : public WorldCommand {
 public:
  DisasmCommand() : WorldCommand("disasm", "List the bytecode of a world", "PATH", "A world's folder or a .pbc file") {
    flag("--ir", "List the IR that the VM makes of it, with its counting of references", ir_);
    flag("--no-optimize", "With --ir: leave out the optional passes", noOptimize_);
  }

  ExitStatus run() override {
    const std::shared_ptr<const Program> program =
        isBytecodePath(path()) ? std::make_shared<const Program>(readBytecodeFile(path())) : compileOrFail().program;
    try {
      writeOutput(ir_ ? listIr(program) : listProgram(*program));
    } catch (const vm::Fault& fault) {
      writeDiagnostics({&fault.diagnostic(), 1}, program->sources);
      return ExitStatus::RuntimeError;
    }
    return ExitStatus::Done;
  }

 private:
  std::string listIr(const std::shared_ptr<const Program>& program) const {
    const vm::Image image(program, {.natives = stdlib::natives(), .optimize = !noOptimize_});
    std::string text;
    for (FunctionId function = 0; function < program->functions.size(); ++function) {
      if (!program->functions[function].span.valid()) continue;
      text += (text.empty() ? "" : "\n") + vm::ir::print(vm::prepareCode(image.linked(), function));
    }
    return text;
  }

  bool ir_ = false;
  bool noOptimize_ = false;
};

}  // namespace

std::unique_ptr<Command> disasmCommand() { return std::make_unique<DisasmCommand>(); }

}  // namespace pbml::cli
