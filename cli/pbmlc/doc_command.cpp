#include <memory>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "compiler/ide/views/rule_book.hpp"

namespace pbml::cli {
namespace {

class DocCommand : public WorldCommand {
 public:
  DocCommand() : WorldCommand("doc", "Write the players' rule book as Markdown") {}

  ExitStatus run() override {
    const Compilation compilation = compileOrFail();
    const std::filesystem::path folder =
        std::filesystem::is_directory(path()) ? path() : findWorldFolder(path()).value_or(".");
    writeOutput(writeRuleBook(*compilation.model, loadWorld(path(), loadOptions()),
                              std::filesystem::canonical(folder).filename().string()));
    return ExitStatus::Done;
  }
};

}  // namespace

std::unique_ptr<Command> docCommand() { return std::make_unique<DocCommand>(); }

}  // namespace pbml::cli
