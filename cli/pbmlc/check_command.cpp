#include <filesystem>
#include <memory>
#include <string>

#include "cli/common/console.hpp"
#include "cli/pbmlc/commands.hpp"
#include "cli/pbmlc/failing_constants.hpp"
#include "cli/pbmlc/world_command.hpp"
#include "core/diagnostics/render.hpp"
#include "core/io/file.hpp"

namespace pbml::cli {
namespace {

class CheckCommand : public WorldCommand {
 public:
  CheckCommand()
      : WorldCommand("check", "Report the errors and warnings of a world", "PATH",
                     "A world's folder, or a file that belongs to one") {
    option("--format", "FORMAT", "Text on standard error, or JSON on standard output", format_).oneOf({"text", "json"});
    flag("--deny-warnings", "Fail on warnings too", denyWarnings_);
    flag("--stdin", "Read the unsaved text of the file PATH from standard input", fromStandardInput_);
  }

  ExitStatus run() override {
    if (fromStandardInput_) {
      if (std::filesystem::is_directory(path()))
        throw UsageError("with --stdin, PATH names the file whose text it gives");
      loadOptions().unsavedText = readStandardInput(kMaxSourceBytes);
    }
    Compilation compilation = compileWorld({.checkOnly = true});
    if (!compilation.hasErrors()) {
      if (std::optional<Diagnostic> warning = findFailingConstant(compilation))
        compilation.diagnostics.push_back(std::move(*warning));
    }
    if (format_ == "json") {
      writeOutput(renderJson(compilation.diagnostics, compilation.sources));
    } else if (!compilation.diagnostics.empty()) {
      writeDiagnostics(compilation.diagnostics, compilation.sources);
      writeMessage(tally(compilation) + "\n");
    }
    const bool fails = denyWarnings_ ? !compilation.diagnostics.empty() : compilation.hasErrors();
    return fails ? ExitStatus::BadInput : ExitStatus::Done;
  }

 private:
  std::string format_ = "text";
  bool denyWarnings_ = false;
  bool fromStandardInput_ = false;
};

}  // namespace

std::unique_ptr<Command> checkCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace pbml::cli
